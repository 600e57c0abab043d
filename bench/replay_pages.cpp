// Times the two halves of a sync on saved pages of jobs. bench/sync.ts makes the pages and runs it.

#include <fmt/format.h>

#include "base/text.h"
#include "bigquery/decoder.h"
#include "bigquery/queries.h"

namespace {

using namespace slotwise;

template <typename Work>
double seconds_for(Work work) {
  const Micros start = system_now();
  work();
  return static_cast<double>(system_now() - start) / kMicrosPerSecond;
}

void replay(const std::string& directory, const std::vector<std::string>& bodies) {
  const bigquery::Settings settings{.scope = "organization"};
  const size_t columns = jobs_query(settings, "US", {}, {}).columns;
  const auto decode = [&](const auto& take) {
    bigquery::Decoder decoder(settings);
    for (const std::string& body : bodies) {
      const bigquery::Page page(bigquery::Reply::parse(body).value(), columns);
      for (size_t row = 0; row < page.size(); ++row) take(decoder.job(page[row], "US"));
    }
  };
  double jobs = 0;
  const double decoding = seconds_for([&] { decode([&](const auto&) { ++jobs; }); });

  const auto store = store::Store::try_open(directory, store::Access::write);
  const double both = seconds_for([&] {
    store::Writer writer(*store, system_now(), [](auto, auto) {});
    decode([&](const auto& job) { add_to(writer, job); });
    writer.commit();
  });
  fmt::println("{:.0f} jobs. Jobs a second: decoding {:.0f}, storing {:.0f}, both {:.0f}", jobs,
               jobs / decoding, jobs / (both - decoding), jobs / both);
}

}  // namespace

int main(int count, char** words) try {
  std::vector<std::string> bodies;
  for (int index = 2; index < count; ++index) bodies.push_back(read_file(words[index]));
  replay(count > 1 ? words[1] : "", bodies);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
