#include "ingest/import.h"

#include <filesystem>

#include "base/text.h"
#include "base/zone.h"
#include "ingest/capacity_rows.h"
#include "ingest/column_notes.h"
#include "ingest/job_rows.h"
#include "ingest/spelling_survey.h"
#include "store/file_scope.h"
#include "store/kept_hours.h"

namespace slotwise::ingest {
namespace {

std::string location_option(std::string_view text) {
  std::string location = canonical_location(text);
  if (!is_location(location)) {
    throw UsageError("--location: '{}' is not a location such as US, EU or europe-west2", text);
  }
  return location;
}

// What the options say on behalf of the files.
struct Given {
  const View* view = nullptr;
  std::string location;
  std::string project;
  std::optional<Second> from;
  std::optional<Second> to;

  explicit Given(const Options& options) : project(options.text("project").value_or("")) {
    if (const auto name = options.text("view")) view = &view_option(*name);
    if (const auto text = options.text("location")) location = location_option(*text);
    const Zone zone(options.text("tz").value_or("UTC"));
    if (const auto text = options.text("from")) from = to_second(zone.parse_option("from", *text));
    if (const auto text = options.text("to")) to = to_second(zone.parse_option("to", *text));
    if (from && to && *from >= *to) throw UsageError("--from must be before --to");
  }

  Window covered(Window rows) const {
    if (rows.empty() && !(from && to)) return {};
    return {from.value_or(floor_to(rows.from, kHour)), to.value_or(ceil_to(rows.to, kHour))};
  }
};

struct ViewTotals {
  int64_t files = 0;
  WindowSet covered;
  ColumnSet in_every_file = ColumnSet().set();
  // JSON leaves nulls out, so a shard may lack a column that the export has.
  std::optional<ColumnSet> in_any_json;

  void add(const ColumnSet& columns, Dialect dialect) {
    if (dialect.omits_nulls) {
      in_any_json = in_any_json.value_or(ColumnSet()) | columns;
      // Scripts that count twice are worth a false alarm.
      if (!holds(columns, "statement_type")) in_every_file.reset(column_id("statement_type"));
    } else {
      in_every_file &= columns;
    }
  }
  ColumnSet columns() const { return in_every_file & in_any_json.value_or(in_every_file); }
};

// project_id is asked for row by row, since an option or a reservation's ID may replace it.
std::optional<std::string_view> missing_column(const View& view, const ColumnSet& columns) {
  for (const Field& field : view.fields) {
    if (!field.has(kRequired) || holds(columns, field.path) || field.path == "project_id") continue;
    if (field.path == "reservation_name" && holds(columns, "reservation_id")) continue;
    return field.path;
  }
  return std::nullopt;
}

void check_required_columns(const InputFile& file, const View& view, ColumnSet columns,
                            Dialect dialect) {
  // Queued seconds may have none, so the mapper looks for it to the end of the file.
  if (dialect.omits_nulls) columns.set(column_id("period_slot_ms"));
  if (const auto missing = missing_column(view, columns)) {
    throw Error("{} looks like {}, but has no column {}. {}", file.name, view.name, *missing,
                kExportAdvice);
  }
}

std::vector<std::string> missing_tracked_columns(const View& view, const ColumnSet& columns) {
  std::vector<std::string> missing;
  for (const std::string_view path : store::kTrackedColumns) {
    if (view.is_job_view() && view.find(path) && !holds(columns, path)) missing.emplace_back(path);
  }
  return missing;
}

class Import {
 public:
  Import(store::Store& store, const Request& request)
      : request_(request),
        given_(request.options),
        files_(list_input_files(request.arguments, notes_)),
        writer_(store, request.now, request.progress),
        fallback_(given_.location, files_, opener_, store::stored_locations(writer_.connection())) {
  }

  Answer run() {
    for (const InputFile& file : files_) import_file(file);
    if (totals_.empty()) {
      throw Error("{} holds no rows. To record that nothing ran, give --view, --from and --to",
                  name_some(empty_files_));
    }
    fallback_.check(notes_);
    if (given_.to > to_second(request_.now)) {
      notes_.emplace_back(
          "--to lies in the future. Reports count the time up to it as read and idle, which lowers "
          "means and plans, until its rows are imported.");
    }
    opener_ = {};  // its memory is free for the commit
    return summary(writer_.commit());
  }

 private:
  void import_file(const InputFile& file) {
    const auto source = opener_.open(file);
    const Block* first = source ? source->next() : nullptr;
    const View* view = first != nullptr ? &recognise(file, first->present) : given_.view;
    if (first == nullptr || first->rows == 0) empty_files_.push_back(file.name);
    if (view == nullptr) return;

    FileExtent extent(file, fallback_);
    ++totals_[view->id].files;
    std::vector<std::string> missing;
    if (first != nullptr && first->rows > 0) {
      if (!source->dialect().omits_nulls) missing = missing_tracked_columns(*view, first->present);
      read_rows(file, *source, first, {*view, writer_, extent, given_.project});
    } else if (view->is_snapshot() && !given_.project.empty()) {
      writer_.add_snapshot(view->id, extent.place("").location, given_.project);
    } else if (given_.from && given_.to && files_.size() == 1) {
      extent.place("");
    }
    add_coverage(*view, extent, store::file_scope(missing));
  }

  // --view decides only what the columns leave open.
  const View& recognise(const InputFile& file, const ColumnSet& columns) {
    const View* told = recognise_view(columns);
    if (given_.view != nullptr && given_.view != told) {
      if (told == nullptr || missing_column(*told, columns)) return *given_.view;
      notes_.push_back(fmt::format("{} has the columns of {}, so --view {} was not applied to it.",
                                   file.name, told->name, given_.view->name));
    }
    if (told != nullptr) return *told;
    throw Error(
        "{} has none of the columns that tell an INFORMATION_SCHEMA view, such as job_id or "
        "reservation_name. {}",
        file.name, kExportAdvice);
  }

  void read_rows(const InputFile& file, RowSource& source, const Block* block,
                 const FileTarget& target) {
    const Dialect dialect = source.dialect();
    RowReader reader(file.name, dialect, [&] { return opener_.open(file); });
    const auto mapper = target.view.is_job_view() ? job_mapper(target) : capacity_mapper(target);
    const std::string activity = "Reading " + std::filesystem::path(file.name).filename().string();
    check_required_columns(file, target.view, block->present, dialect);
    ColumnSet columns;
    int64_t number = 0;
    int64_t fillers = 0;
    for (; block != nullptr; block = source.next()) {
      request_.progress(activity, source.fraction_read());
      columns = block->present;
      for (size_t row = 0; row < block->rows; ++row) {
        number = block->number_of(row, number);
        reader.move_to(*block, row, number);
        if (dialect.may_have_fillers && reader.is_filler()) {
          ++fillers;
        } else {
          mapper->add(reader);
        }
      }
    }
    if (const auto note = mapper->finish(file.name, dialect)) notes_.push_back(*note);
    check_spelling_is_steady(file.name, reader.spelling());
    check_clock(file, target.view, reader.spelling());
    if (!dialect.is_gathered) warn_of_lost_rows(file, dialect, number - fillers);
    totals_[target.view.id].add(columns, dialect);
  }

  // A spreadsheet saves times as it shows them, which is often to the minute.
  void check_clock(const InputFile& file, const View& view, const Spelling& spelling) {
    if (spelling.clock_with_seconds || !spelling.clock_without_seconds) return;
    if (view.is_job_view()) {
      throw Error(
          "{}: no time has seconds, as happens when a spreadsheet rounds them, so run times and "
          "peaks would be wrong. Import the file as BigQuery wrote it. {}",
          file.name, kExportAdvice);
    }
    if (view.id != ViewId::reservations_timeline) {
      notes_.push_back(file.name + " has times without seconds; they were read as whole minutes.");
    }
  }

  void warn_of_lost_rows(const InputFile& file, Dialect dialect, int64_t rows) {
    if (dialect.ends_within_line) {
      notes_.push_back(file.name +
                       " has no line end after its last row. If the download was cut off, that "
                       "row's last value may be wrong and rows are missing.");
    }
    if (dialect.is_api_resources && rows == 50) {
      notes_.push_back(file.name +
                       " lists exactly 50, where `bq ls` stops unless it is given --max_results.");
    } else if (!dialect.is_api_resources && rows == 100) {
      notes_.push_back(file.name +
                       " has exactly 100 rows, where `bq query` stops without a word unless it is "
                       "given --max_rows. Rows may be missing.");
    }
  }

  void add_coverage(const View& view, const FileExtent& extent, const std::string& scope) {
    if (view.is_snapshot()) return;
    WindowSet rows;
    for (const auto& [location, place] : extent.places()) rows.add(place.rows);
    const Window covered = given_.covered(rows.hull());
    for (const auto& [location, place] : extent.places()) {
      if (covered.empty()) break;
      if (place.admin_projects.empty())
        writer_.add_coverage({view.id, location, scope, ""}, covered);
      for (const std::string& admin_project : place.admin_projects) {
        writer_.add_coverage({view.id, location, scope, admin_project}, covered);
      }
      totals_[view.id].covered.add(covered);
      if (view.is_job_view()) in_kept_hours_.add(kept_.in(location).clip(place.rows));
    }
    if (view.is_job_view()) writer_.end_job_source(covered.to);
  }

  ColumnSet columns_of_other_job_view(ViewId id) const {
    const auto other = totals_.find(id == ViewId::jobs ? ViewId::jobs_timeline : ViewId::jobs);
    return view(id).is_job_view() && other != totals_.end() ? other->second.columns() : ColumnSet();
  }

  Answer summary(store::WriteSummary counts) {
    Answer answer{{{"view", "files", "added", "updated", "known", "from", "to"}, {}}, notes_};
    if (!in_kept_hours_.empty()) {
      const Window hours = in_kept_hours_.hull().outer(kHour);
      answer.notes.push_back(fmt::format(
          "The files reach into hours that were pruned or summarized, between {} and {}. Jobs in "
          "those hours can be listed and explained, but they change no total.",
          format_time(to_micros(hours.from)), format_time(to_micros(hours.to))));
    }
    if (!empty_files_.empty())
      answer.notes.push_back("No rows in " + name_some(empty_files_) + ".");
    for (const auto& [id, totals] : totals_) {
      const Window hull = totals.covered.hull();
      const auto time = [&](Second edge) { return hull.empty() ? Value() : Time::at(edge); };
      answer.table.rows.push_back({std::string(view(id).name), totals.files, counts[id].added,
                                   counts[id].updated, counts[id].known, time(hull.from),
                                   time(hull.to)});
      ColumnSet columns = totals.columns();
      if (!given_.project.empty()) columns.set(column_id("project_id"));
      answer.notes.append_range(
          missing_column_notes(view(id), columns, columns_of_other_job_view(id)));
    }
    return answer;
  }

  const Request& request_;
  Given given_;
  std::vector<std::string> notes_;
  std::vector<InputFile> files_;
  store::Writer writer_;
  SourceOpener opener_;
  LocationFallback fallback_;
  std::map<ViewId, ViewTotals> totals_;
  std::vector<std::string> empty_files_;
  store::KeptHours kept_ = store::read_kept_hours(writer_.connection());
  WindowSet in_kept_hours_;
};

}  // namespace

Answer import_files(store::Store& store, const Request& request) {
  return Import(store, request).run();
}

const View& view_option(std::string_view name) {
  if (const View* found = find_view(name)) return *found;
  std::vector<std::string_view> names;
  for (const View& known : all_views()) names.push_back(known.name);
  throw UsageError("--view: '{}' is not one of {}", name, join(names, ", "));
}

}  // namespace slotwise::ingest
