#include "alerts/webhook.h"

#include <fmt/format.h>

#include "alerts/evidence.h"
#include "base/http_client.h"
#include "base/text.h"
#include "output/format.h"

namespace slotwise::alerts {
namespace {

constexpr Second kPostTimeout = 10;

Table job_table(const Settings& settings, const Alert& alert) {
  Table table{{"job_id", "project_id", "user_email", "slot_hours", "link"}};
  for (const NamedJob& job : alert.evidence.jobs) {
    table.rows.push_back({job.job_id, text_or_null(job.project_id), text_or_null(job.user_email),
                          job.slot_hours, settings.dashboard_url + job_page(job)});
  }
  return table;
}

std::string plain_body(const Settings& settings, const Alert& alert, Event event) {
  const bool cleared = event == Event::cleared;
  const Record fields{
      {"id", alert.id()},
      {"status", cleared ? "cleared" : "firing"},
      {"rule", alert.rule},
      {"subject", alert.subject},
      {"location", text_or_null(alert.location)},
      {"fired_at", Time::at(alert.fired_at)},
      {"cleared_at", cleared ? Time::at(*alert.cleared_at) : Value()},
      {"summary", alert.evidence.summary},
      {"link", settings.dashboard_url + alert.evidence.page},
  };
  std::vector<Section> members;
  for (const auto& [name, value] : fields) members.push_back({name, value});
  members.push_back({"jobs", job_table(settings, alert)});
  return output::to_json_object(members);
}

// In Slack, these three make links and mentions such as <!channel>.
std::string slack_text(std::string_view text) {
  std::string escaped;
  for (const char letter : output::printable(text)) {
    escaped += letter == '&'   ? "&amp;"
               : letter == '<' ? "&lt;"
               : letter == '>' ? "&gt;"
                               : std::string(1, letter);
  }
  return escaped;
}

std::string slack_body(const Settings& settings, const Alert& alert, Event event) {
  const auto link = [&](const std::string& path, std::string_view label) {
    return fmt::format("<{}|{}>", slack_text(settings.dashboard_url + path), slack_text(label));
  };
  const std::string summary = slack_text(alert.evidence.summary);
  std::vector<std::string> lines;
  if (event == Event::cleared) {
    lines.push_back(fmt::format(":white_check_mark: *Cleared: {}*, after {}. It had said: {}",
                                alert.rule, readable_duration(*alert.cleared_at - alert.fired_at),
                                summary));
  } else {
    lines.push_back(fmt::format(":rotating_light: *Firing: {}*, since {}. {}", alert.rule,
                                format_time(to_micros(alert.fired_at)), summary));
    for (const NamedJob& job : alert.evidence.jobs) {
      lines.push_back(fmt::format("• {} {}, {} slot-hours", link(job_page(job), job.job_id),
                                  slack_text(job.user_email), readable_number(job.slot_hours)));
    }
  }
  lines.push_back(link(alert.evidence.page, "Open in Slotwise"));
  return output::to_json_object({{"text", join(lines, "\n")}, {"unfurl_links", Value(false)}});
}

}  // namespace

void post(const Settings& settings, const Alert& alert, Event event) {
  const Webhook& webhook = settings.webhook;
  const WebResponse response = send_http({
      .url = webhook.url,
      .body = (webhook.is_slack ? slack_body : plain_body)(settings, alert, event),
      .headers = {{"Content-Type", "application/json"}},
      .timeout = kPostTimeout,
  });
  if (response.status / 100 == 2) return;
  // Neither the reply nor libcurl's message is passed on: either may repeat the URL.
  if (response.status != 0) throw PostFailure("The webhook answered HTTP {}.", response.status);
  if (response.untrusted) throw PostFailure("The webhook's certificate is not trusted.");
  throw PostFailure("The webhook could not be reached, or gave no answer in {} s.", kPostTimeout);
}

}  // namespace slotwise::alerts
