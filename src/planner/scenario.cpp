#include "planner/scenario.h"

#include <algorithm>

#include "analysis/selection.h"
#include "base/config.h"
#include "base/error.h"
#include "base/text.h"

namespace slotwise::planner {
namespace {

constexpr double kLargestLoad = 100;

double parse_load(std::string_view text) {
  const std::optional<double> factor = parse_number<double>(text);
  if (!factor || !(*factor > 0 && *factor <= kLargestLoad)) {
    throw UsageError("load: '{}' is not a factor above 0 and up to {}, such as 1.3", text,
                     kLargestLoad);
  }
  return *factor;
}

bool parse_flag(std::string_view name, std::string_view option, std::string_view value) {
  const std::string word = to_lower(value);
  if (word != "true" && word != "false") {
    throw UsageError("{}.{}: '{}' is not true or false", name, option, value);
  }
  return word == "true";
}

Overrides read_overrides(const Config& tables) {
  Overrides overrides;
  for (const std::string& name : tables.names()) {
    const Config table = tables.table(name);
    auto& options = overrides[name];
    for (const std::string& option : table.names()) options[option] = *table.text(option);
  }
  return overrides;
}

Scenario read_scenario(const std::string& path) {
  const Config file = Config::parse(read_file(path), path);
  file.refuse_unknown_keys(
      {"load", "reservations.*.*", "new_reservations.*.*", "commitments.*.*", "projects.*"});
  Scenario scenario{read_overrides(file.table("reservations")),
                    read_overrides(file.table("new_reservations")),
                    read_overrides(file.table("commitments"))};
  const Config projects = file.table("projects");
  for (const std::string& project : projects.names()) {
    scenario.moves[project] = *projects.text(project);
  }
  scenario.load = parse_load(file.text("load").value_or("1"));
  return scenario;
}

void add_setting(Scenario& scenario, std::string_view setting) {
  const auto refuse = [&] {
    throw UsageError("--set: '{}' is not NAME.OPTION=VALUE, such as etl.slot_capacity=100",
                     setting);
  };
  const size_t equals = setting.find('=');
  if (equals == std::string_view::npos) refuse();
  std::string_view key = setting.substr(0, equals);
  const std::string value(setting.substr(equals + 1));
  const auto strip = [&](std::string_view prefix) {
    const bool found = key.starts_with(prefix);
    if (found) key.remove_prefix(prefix.size());
    return found;
  };
  if (key == "load") {
    scenario.load = parse_load(value);
  } else if (strip("project/")) {
    scenario.moves[std::string(key)] = value;
  } else {
    Overrides& overrides = strip("new/")          ? scenario.new_reservations
                           : strip("commitment/") ? scenario.commitments
                                                  : scenario.reservations;
    const size_t dot = key.rfind('.');
    if (dot == std::string_view::npos || dot == 0) refuse();
    overrides[std::string(key.substr(0, dot))][std::string(key.substr(dot + 1))] = value;
  }
}

}  // namespace

Scenario Scenario::of(const Options& options) {
  const std::optional<std::string> path = options.text("scenario");
  Scenario scenario = path ? read_scenario(*path) : Scenario();
  for (const std::string& setting : options.all("set")) add_setting(scenario, setting);
  return scenario;
}

bool Scenario::changes_more_than_reservations() const {
  return !new_reservations.empty() || !commitments.empty() || !moves.empty() || load != 1;
}

std::string known_reservation(store::Reader& reader, std::string_view name) {
  std::string id = analysis::resolve_reservation(reader, name);
  if (!std::ranges::contains(analysis::known_reservations(reader), id)) {
    throw UsageError("no reservation has the ID '{}'", id);
  }
  return id;
}

int64_t parse_slots(std::string_view name, std::string_view option, std::string_view value) {
  const std::optional<int64_t> slots = parse_number<int64_t>(value);
  if (!slots || *slots < 0) {
    throw UsageError("{}.{}: '{}' is not a whole number of slots", name, option, value);
  }
  return *slots;
}

void set_options(sim::Reservation& reservation, std::string_view name,
                 const std::map<std::string, std::string>& options) {
  ReservationSettings& settings = reservation.settings;
  for (const auto& [option, value] : options) {
    if (option == "slot_capacity") {
      settings.slot_capacity = parse_slots(name, option, value);
    } else if (option == "autoscale_max_slots") {
      settings.autoscale_max_slots = parse_slots(name, option, value);
    } else if (option == "max_slots") {
      settings.max_slots = parse_slots(name, option, value);
    } else if (option == "ignore_idle_slots") {
      settings.ignore_idle_slots = parse_flag(name, option, value);
    } else if (option == "fluid") {
      reservation.fluid = parse_flag(name, option, value);
    } else if (option == "edition") {
      settings.edition = to_upper(value);
    } else if (option == "scaling_mode") {
      settings.scaling_mode = to_upper(value);
      if (settings.scaling_mode == "SCALING_MODE_UNSPECIFIED") settings.scaling_mode.clear();
    } else if (option == "group") {
      settings.group = value;
    } else {
      throw UsageError(
          "{}: a reservation has no option '{}'. Use slot_capacity, autoscale_max_slots, "
          "ignore_idle_slots, edition, max_slots, scaling_mode, group or fluid",
          name, option);
    }
  }
}

}  // namespace slotwise::planner
