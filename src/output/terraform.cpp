#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "output/change.h"
#include "output/format.h"

namespace slotwise::output {
namespace {

constexpr std::string_view kCommitment = "google_bigquery_capacity_commitment";
constexpr std::string_view kReservation = "google_bigquery_reservation";

using Attributes = std::vector<std::pair<std::string_view, std::string>>;

// HCL's strings are JSON's, but for ${ and %{, which start templates.
std::string quoted(std::string_view text) {
  std::string plain;
  for (size_t place = 0; place < text.size(); ++place) {
    const std::string_view pair = text.substr(place, 2);
    plain.append(pair == "${" || pair == "%{" ? 2 : 1, text[place]);
  }
  return json_string(plain);
}

std::string label(const Pool& pool, std::string_view name) {
  std::string text = to_lower(fmt::format("{}_{}_{}", pool.admin_project, pool.location, name));
  std::ranges::replace_if(
      text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  return std::isdigit(static_cast<unsigned char>(text[0])) != 0 ? "_" + text : text;
}

// Aligned as `terraform fmt` does.
std::string lines(const Attributes& attributes) {
  size_t width = 0;
  for (const auto& [name, value] : attributes) width = std::max(width, name.size());
  std::string text;
  for (const auto& [name, value] : attributes) {
    text += fmt::format("  {:<{}} = {}\n", name, width, value);
  }
  return text;
}

// Applied early, it would pay for old and new commitments at once.
std::string guard(Second not_before) {
  if (not_before == 0) return "";
  return fmt::format(
      "\n  lifecycle {{\n    precondition {{\n"
      "      condition     = timecmp(plantimestamp(), \"{0}\") >= 0\n"
      "      error_message = \"Apply this from {0}, when the old commitments have ended.\"\n"
      "    }}\n  }}\n",
      format_time(to_micros(not_before)));
}

std::string resource(const Change& change, const Purchase& purchase) {
  return fmt::format("resource \"{}\" \"{}\" {{\n{}{}}}\n", kCommitment,
                     label(purchase.pool, purchase.id),
                     lines({{"project", quoted(purchase.pool.admin_project)},
                            {"location", quoted(purchase.pool.location)},
                            {"capacity_commitment_id", quoted(purchase.id)},
                            {"edition", quoted(purchase.pool.edition)},
                            {"plan", quoted(purchase.plan)},
                            {"slot_count", fmt::to_string(purchase.slot_count)}}),
                     guard(change.not_before));
}

// The order of to_ddl().
std::vector<std::string> applied_before(const Change& change, const Resize& resize) {
  std::vector<std::string> addresses;
  for (const Purchase& purchase : change.purchases) {
    if (purchase.pool != resize.pool) continue;
    addresses.push_back(fmt::format("{}.{}", kCommitment, label(purchase.pool, purchase.id)));
  }
  for (const Resize& other : change.resizes) {
    if (other.step() >= resize.step() || other.pool.location != resize.pool.location) continue;
    addresses.push_back(fmt::format("{}.{}", kReservation, label(other.pool, other.name)));
  }
  return addresses;
}

std::string resource(const Change& change, const Resize& resize) {
  const Pool& pool = resize.pool;
  const ReservationSettings& settings = resize.to;
  Attributes attributes{{"project", quoted(pool.admin_project)},
                        {"location", quoted(pool.location)},
                        {"name", quoted(resize.name)},
                        {"edition", quoted(pool.edition)},
                        {"slot_capacity", fmt::to_string(settings.slot_capacity)},
                        {"ignore_idle_slots", fmt::to_string(settings.ignore_idle_slots)}};
  std::string blocks;
  if (settings.scaling_mode.empty()) {
    blocks =
        fmt::format("\n  autoscale {{\n    max_slots = {}\n  }}\n", settings.autoscale_max_slots);
  } else {
    attributes.insert(attributes.begin(), {"provider", "google-beta"});
    attributes.emplace_back("max_slots", fmt::to_string(settings.max_slots));
    attributes.emplace_back("scaling_mode", quoted(settings.scaling_mode));
  }
  // Terraform would clear what the plan does not state.
  blocks += fmt::format(
      "\n  lifecycle {{\n    ignore_changes = [concurrency, secondary_location{}]\n  }}\n",
      settings.group.empty() ? "" : ", reservation_group");
  if (const auto before = applied_before(change, resize); !before.empty()) {
    blocks += fmt::format("\n  depends_on = [\n    {},\n  ]\n", join(before, ",\n    "));
  }
  const std::string name = label(pool, resize.name);
  const std::string id = fmt::format("projects/{}/locations/{}/reservations/{}", pool.admin_project,
                                     pool.location, resize.name);
  return fmt::format(
      "import {{\n  to = {0}.{1}\n  id = {2}\n}}\n\nresource \"{0}\" \"{1}\" {{\n{3}{4}}}\n",
      kReservation, name, quoted(id), lines(attributes), blocks);
}

}  // namespace

std::string to_terraform(const Change& change) {
  std::vector<std::string> parts(1);
  for (const std::string& remark : change.remarks) parts[0] += commented("#", printable(remark));
  if (!change.resizes.empty()) {
    parts[0] +=
        "# Where Terraform manages a reservation already, copy its values and skip the import.\n";
  }
  for (const Purchase& purchase : change.purchases) parts.push_back(resource(change, purchase));
  for (const Resize& resize : change.resizes) parts.push_back(resource(change, resize));
  const std::string rest = to_ddl({.lapses = change.lapses,
                                   .fluid_lists = change.fluid_lists,
                                   .cancellations = change.cancellations});
  if (!rest.empty())
    parts.push_back(commented("#", "Run the rest in BigQuery, as DDL:\n\n" + rest));
  return join(parts, "\n");
}

}  // namespace slotwise::output
