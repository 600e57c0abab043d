#include "bigquery/sync.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "bigquery/decoder.h"
#include "bigquery/sizing.h"
#include "bigquery/sync_tally.h"
#include "bigquery/usual_runs.h"
#include "model/capacity.h"

namespace slotwise::bigquery {
namespace {

constexpr size_t kQueriesAhead = 4;
constexpr std::string_view kUnreadCapacity = "unread_admin_projects";
constexpr std::string_view kUnreadJobs = "unread_job_locations";

std::string activity_of(const Read& read) {
  const std::string what =
      fmt::format("Reading {} in {}", read.address.name, read.address.location);
  return read.window.empty() || read.window.to == kForever
             ? what
             : fmt::format("{}, {} onwards", what, format_time(to_micros(read.window.from)));
}

class Sync {
 public:
  Sync(store::Store& store, const Settings& settings, const Request& request, Ledger ledger,
       Occasion occasion)
      : store_(store),
        settings_(settings),
        request_(request),
        occasion_(occasion),
        until_(sync_end(request)),
        ledger_(std::move(ledger)),
        decoder_(settings),
        client_(settings) {}

  Answer run(SyncPlan plan) {
    for (Read& read : plan.reads) queue_.push_back({std::move(read)});
    summarized_ = std::move(plan.summarized);
    try {
      read_all();
      for (const ViewAddress& jobs : summarized_) follow_up(jobs);
    } catch (const Error& error) {
      record_end(error.what(), false);
      throw;
    }
    for (const ViewAddress& address : plan.swept) {
      if (!tally_.denied.contains(address) && !tally_.put_off)
        ledger_.set_last_read(address, until_);
    }
    Answer answer = [&] {
      store::Reader reader(store_);
      return describe(tally_, reader, settings_, until_);
    }();
    record_end(answer.exit_code == 0 ? "" : answer.notes.front(), !tally_.put_off);
    return answer;
  }

  ~Sync() { client_.api().stop(); }

 private:
  struct Pending {
    Read read;
    std::future<Finished> query;
  };

  void read_all() {
    for (size_t done = 0; !queue_.empty(); ++done) {
      start_queries();
      Pending next = std::move(queue_.front());
      queue_.pop_front();
      if (!next.query.valid()) continue;
      const std::string activity = activity_of(next.read);
      const Progress progress = [&, reads = done + queue_.size() + 1](auto, auto fraction) {
        request_.progress(activity, (done + fraction.value_or(0)) / reads);
      };
      try {
        Finished finished = client_.api().await(next.query, progress, "");
        if (!tally_.denied.contains(next.read.address))
          take(next.read, std::move(finished), progress);
      } catch (const Refusal& refusal) {
        handle(next.read, refusal);
      }
    }
  }

  void follow_up(const ViewAddress& jobs) {
    if (store::Reader reader(store_); !tally_.denied.contains(jobs)) {
      do_next(plan_follow_ups(reader, settings_, jobs, until_));
    }
    read_all();
    if (!tally_.denied.contains(jobs) && !tally_.put_off) followed_up_.push_back(jobs.location);
  }

  // A read that is left without a query is skipped.
  void start_queries() {
    const bool may_backfill =
        occasion_ == Occasion::requested || !is_over_budget(ledger_, settings_, until_);
    for (size_t index = 0; index < std::min(kQueriesAhead, queue_.size()); ++index) {
      Pending& pending = queue_[index];
      if (index > 0 && queue_[index - 1].read.comes_first()) return;
      if (pending.query.valid() || tally_.denied.contains(pending.read.address)) continue;
      if (!may_backfill) {
        tally_.put_off = true;
        continue;
      }
      pending.query = std::async(std::launch::async, [this, read = pending.read] {
        return client_.run(query_of(read, settings_, client_.columns(read.address)));
      });
    }
  }

  void do_next(const std::vector<Read>& reads) {
    for (auto read = reads.rbegin(); read != reads.rend(); ++read) queue_.push_front({*read});
  }

  void handle(const Read& read, const Refusal& refusal) {
    if (const std::vector<Read> parts = halves(read, refusal); !parts.empty()) {
      do_next(parts);
    } else if (refusal.is_lack_of_access() || read.kind == ReadKind::options) {
      tally_.denied.emplace(read.address, refusal.what());
    } else if (refusal.reason == "bytesBilledLimitExceeded") {
      throw Error(
          "{} Raise bigquery.max_query_gib: BigQuery holds it against an estimate, which "
          "can be far above what it bills.",
          refusal.what());
    } else {
      throw Refusal(refusal);
    }
  }

  void take(const Read& read, Finished finished, const Progress& progress) {
    if (read.is_routine) routine_[read.address.location] += {1, finished.bytes_billed};
    if (read.kind == ReadKind::long_running) {
      do_next(long_running(read, std::move(finished), progress));
      return;
    }
    if (read.kind == ReadKind::size) {
      client_.read(std::move(finished), progress, [&](Cells cells) {
        bytes_to_store_ += stored_bytes(settings_, parse_number<int64_t>(cells[0]).value_or(0)) *
                           read.covers.seconds() / read.window.seconds();
      });
      check_disk(store_.directory(), settings_, bytes_to_store_);
      return;
    }
    const std::scoped_lock turn(window_being_written());
    store::Writer writer(store_, request_.now, [&](auto, auto) { progress("", 1); });
    if (read.kind == ReadKind::jobs)
      write_jobs(read, std::move(finished), progress, writer);
    else if (read.kind == ReadKind::summary)
      write_summary(read, std::move(finished), progress, writer);
    else if (read.kind == ReadKind::usual_runs)
      client_.read(std::move(finished), progress,
                   [&](Cells cells) { keep_usual_runs(writer, cells); });
    else if (read.kind == ReadKind::capacity)
      write_capacity(read, std::move(finished), progress, writer);
    else
      write_options(read, std::move(finished), progress, writer);
    record_unread(writer, false);
    for (const auto& [id, counts] : commit(writer)) {
      store::RowCounts& sum = tally_.counts[{id, read.address.location}];
      sum = {sum.added + counts.added, sum.updated + counts.updated, sum.known + counts.known};
    }
  }

  std::vector<Read> long_running(const Read& read, Finished finished, const Progress& progress) {
    std::vector<UnfinishedJob> jobs;
    client_.read(std::move(finished), progress, [&](Cells cells) {
      const Second created = parse_number<Second>(cells[2]).value_or(read.window.from);
      jobs.push_back({std::string(cells[0]), std::string(cells[1]), created, created});
      const Second ended = parse_number<Second>(cells[3]).value_or(kForever);
      for (Pending& pending : queue_) {
        if (pending.read.address != read.address || ended < pending.read.window.from) continue;
        pending.read.summary.older.add(Window{created, created + 1}.outer(kDay));
      }
    });
    std::ranges::sort(jobs, {}, &UnfinishedJob::created);
    return reads_of_unfinished(read.address, jobs, until_);
  }

  void write_jobs(const Read& read, Finished finished, const Progress& progress,
                  store::Writer& writer) {
    client_.read(std::move(finished), progress,
                 [&](Cells cells) { add_to(writer, decoder_.job(cells, read.address.location)); });
    writer.end_job_source(until_);
    if (read.needs_whole_hours && !read.covers.empty()) {
      store::give_back_to_facts(writer, read.address.location, read.covers.outer(kHour));
    }
    cover_jobs(read, writer);
  }

  void write_summary(const Read& read, Finished finished, const Progress& progress,
                     store::Writer& writer) {
    const std::string& location = read.address.location;
    store::SummaryWriter summary(writer,
                                 {location, std::string(store::kSummary), read.summary.label_keys},
                                 read.window.outer(kHour), read.summary.sums());
    std::optional<Second> open_since;
    client_.read(std::move(finished), progress, [&](Cells cells) {
      if (cells[0] == kOpenPart) {
        open_since = parse_number<Second>(cells[1]);
      } else if (cells[0] == kJobPart) {
        decoder_.add_notable_job(cells, location, writer);
      } else {
        decoder_.add_summary(cells, summary);
        ++tally_.summary_rows[location];
      }
    });
    summary.finish();
    writer.end_job_source(until_);
    if (open_since) ledger_.set_open_since(read.address, *open_since);
    cover_jobs(read, writer);
  }

  void cover_jobs(const Read& read, store::Writer& writer) {
    if (read.covers.empty()) return;
    if (store::Reader reader(store_); std::ranges::contains(summarized_, read.address)) {
      const std::string& location = read.address.location;
      store::set_runs_unread_since(
          writer, location,
          std::min(read.covers.from,
                   store::runs_unread_since(reader, location).value_or(kForever)));
    }
    store::Source source = source_of(read.address);
    for (const ViewId id : {ViewId::jobs, ViewId::jobs_timeline}) {
      source.view = id;
      writer.add_coverage(source, read.covers);
    }
  }

  void write_capacity(const Read& read, Finished finished, const Progress& progress,
                      store::Writer& writer) {
    const ViewAddress& address = read.address;
    const View& declared = *find_view(address.name);
    client_.read(std::move(finished), progress, [&](Cells cells) {
      writer.add_row(declared.id, address.location, decoder_.capacity_row(declared, cells));
    });
    if (declared.is_snapshot()) {
      writer.add_snapshot(declared.id, address.location, address.project);
    } else {
      writer.add_coverage(source_of(address), read.covers);
    }
  }

  // The view lists only options that are set. It is documented to show fluid scaling, so no row
  // means none. It is not documented to show fairness, so no row leaves that unknown.
  void write_options(const Read& read, Finished finished, const Progress& progress,
                     store::Writer& writer) {
    std::map<std::string_view, std::string> options{{kFluidScalingOption, ""}};
    client_.read(std::move(finished), progress, [&](Cells cells) {
      options[cells[0].ends_with(kFairnessOption) ? kFairnessOption : kFluidScalingOption] =
          option_value(cells[1]);
    });
    for (const auto& [name, value] : options) {
      writer.set_project_option(read.address.location, read.address.project, name, value);
    }
  }

  store::WriteSummary commit(store::Writer& writer) {
    const UsageByLocation usage = client_.take_usage();
    for (const auto& [location, part] : usage) tally_.billed[location] += part;
    ledger_.add_usage(until_, usage);
    ledger_.save(writer);
    return writer.commit();
  }

  // Reports turn these into notes. Until everything has been tried, nothing may be struck off.
  void record_unread(store::Writer& writer, bool tried_everything) const {
    std::map<std::string_view, std::set<std::string>> unread{{kUnreadCapacity, {}},
                                                             {kUnreadJobs, {}}};
    for (const auto& [address, why] : tally_.denied) {
      if (!address.scope.empty()) {
        unread[kUnreadJobs].insert(address.location);
      } else if (address.name != kProjectOptions) {
        unread[kUnreadCapacity].insert(address.project);
      }
    }
    for (const auto& [property, names] : unread) {
      if (tried_everything || !names.empty()) writer.set_property(property, join(names, ","));
    }
  }

  void record_end(const std::string& error, bool tried_everything) {
    client_.api().stop();
    queue_.clear();  // waits until the queries still running have been cancelled
    ledger_.end_attempt(to_second(request_.now), error, routine_);
    store::Writer writer(store_, request_.now, [](auto, auto) {});
    record_unread(writer, tried_everything);
    for (const std::string& location : followed_up_)
      store::set_runs_unread_since(writer, location, std::nullopt);
    commit(writer);
  }

  store::Store& store_;
  const Settings& settings_;
  const Request& request_;
  Occasion occasion_;
  Second until_;
  Ledger ledger_;
  Decoder decoder_;
  Client client_;
  std::deque<Pending> queue_;  // after client_, which its threads use
  std::vector<ViewAddress> summarized_;
  std::vector<std::string> followed_up_;  // locations
  SyncTally tally_;
  double bytes_to_store_ = 0;

  UsageByLocation routine_;
};

}  // namespace

std::timed_mutex& window_being_written() {
  static std::timed_mutex mutex;
  return mutex;
}

Answer sync(store::Store& store, const Settings& settings, const Request& request,
            Occasion occasion) {
  static std::timed_mutex turn;
  std::unique_lock lock(turn, std::defer_lock);
  while (!lock.try_lock_for(std::chrono::milliseconds(100))) {
    request.progress("Waiting for the sync that is running", std::nullopt);
  }
  auto reader = std::make_unique<store::Reader>(store);
  Ledger ledger(*reader);
  SyncPlan plan = plan_reads(*reader, ledger, settings, sync_end(request), occasion);
  reader.reset();  // an open transaction would hold back the store's checkpoints
  return Sync(store, settings, request, std::move(ledger), occasion).run(std::move(plan));
}

}  // namespace slotwise::bigquery
