#include "cost/prices.h"

#include <cmath>

#include "base/error.h"
#include "base/resources.h"
#include "base/text.h"
#include "base/zone.h"
#include "model/reservation_id.h"

namespace slotwise::cost {
namespace {

const Config& list_prices() {
  static const Config list = Config::parse(resource("data/prices.toml"), "data/prices.toml");
  return list;
}

std::string_view term_key(Term term) {
  if (term == Term::pay_as_you_go) return "payg";
  return term == Term::one_year ? "one_year" : "three_year";
}

double list_discount(std::string_view name, Term term) {
  return list_prices().number(fmt::format("{}.{}", name, term_key(term))).value_or(0);
}

std::optional<double> amount(const Config& table, std::string_view key) {
  const std::optional<double> value = table.number(key);
  if (value && !(std::isfinite(*value) && *value >= 0)) {
    throw Error("{}: '{}' in [prices] must be 0 or more, not {}", table.source(), key, *value);
  }
  return value;
}

std::optional<double> per_hour(std::optional<double> per_month) {
  return per_month.transform([](double price) { return price / kHoursPerMonth; });
}

// A day starts as Google's invoices have it.
std::optional<Second> read_time(const Config& table, std::string_view key) {
  const std::optional<std::string> text = table.text(key);
  if (!text) return std::nullopt;
  if (!parse_time(*text)) {
    throw Error("{}: '{}' of a spend commitment must be a day or a time, not '{}'", table.source(),
                key, *text);
  }
  return to_second(Zone::pacific().parse_option(key, *text));
}

}  // namespace

Prices::Prices(const Config& config) {
  const Config own = config.table("prices");
  currency_ = to_upper(own.text("currency").value_or("USD"));
  if (currency_.size() != 3 ||
      !std::ranges::all_of(currency_, [](char letter) { return letter >= 'A' && letter <= 'Z'; })) {
    throw Error("{}: 'prices.currency' must be a three-letter code such as EUR", own.source());
  }
  exchange_rate_ = amount(own, "exchange_rate").value_or(currency_ == "USD" ? 1 : 0);
  if (exchange_rate_ == 0) {
    throw Error("{}: 'prices.exchange_rate' must say how many {} one US dollar costs", own.source(),
                currency_);
  }
  if (currency_ == "USD" && exchange_rate_ != 1) {
    throw Error("{}: 'prices.exchange_rate' needs a 'prices.currency' other than USD",
                own.source());
  }
  discount_ = amount(own, "discount").value_or(0);
  if (discount_ >= 1) {
    throw Error("{}: 'prices.discount' must be below 1: write 0.15 for 15%", own.source());
  }
  free_tier_ = own.flag("free_tier").value_or(false);
  has_own_regions_ = own.has("regions");
  read_regions(list_prices().table("regions"));
  read_regions(own.table("regions"));
  for (const Config& table : own.tables("spend_commitments")) {
    spend_commitments_.push_back(read_spend_commitment(table));
  }
}

void Prices::read_regions(const Config& regions) {
  for (const std::string& name : regions.names()) {
    const Config region = regions.table(name);
    auto& prices = dollars_[canonical_location(name)];
    for (const std::string& product : region.names()) {
      if (product == "on_demand") {
        prices[product] = *amount(region, product);
        continue;
      }
      for (const std::string& plan : region.table(product).names()) {
        const std::string key = fmt::format("{}.{}", product, plan);
        prices[key] = *amount(region, key);
      }
    }
  }
}

SpendCommitment Prices::read_spend_commitment(const Config& table) const {
  const auto location = table.text("location");
  const auto term = table.text("term");
  const auto fee = amount(table, "hourly_fee");
  const auto start = read_time(table, "start");
  if (!location || !fee || !start || (term != "1y" && term != "3y")) {
    throw Error(
        "{}: each [[prices.spend_commitments]] needs a location, an hourly_fee, a start and a "
        "term of \"1y\" or \"3y\"",
        table.source());
  }
  const bool one_year = term == "1y";
  const Second end = read_time(table, "end").value_or(*start + (one_year ? 365 : 1095) * kDay);
  if (end <= *start) throw Error("{}: a spend commitment must end after it starts", table.source());
  const double hourly_fee = *fee * (1 - discount_) * exchange_rate_;
  return {canonical_location(*location),
          {*start, end},
          hourly_fee,
          hourly_fee / (1 - spend_discount(one_year ? Term::one_year : Term::three_year))};
}

std::optional<double> Prices::price(std::string_view location, const std::string& key) const {
  const auto region = dollars_.find(location);
  if (region == dollars_.end()) return std::nullopt;
  const auto found = region->second.find(key);
  if (found == region->second.end()) return std::nullopt;
  return found->second * (1 - discount_) * exchange_rate_;
}

std::optional<double> Prices::slot_hour(std::string_view location, std::string_view edition,
                                        Term term) const {
  const auto stated = price(location, fmt::format("{}.{}", to_lower(edition), term_key(term)));
  if (stated || term == Term::pay_as_you_go) return stated;
  return slot_hour(location, edition).transform([&](double rate) {
    return rate * (1 - list_discount("slot_commitment_discount", term));
  });
}

std::optional<double> Prices::slot_hour(const CommitmentSpan& commitment) const {
  const std::string& location = commitment.pool.location;
  const std::string& plan = commitment.plan;
  if (plan.starts_with("FLEX")) return price(location, "flat_rate.flex_per_hour");
  if (plan.starts_with("MONTHLY")) return per_hour(price(location, "flat_rate.monthly_per_month"));
  if (plan == "ANNUAL_FLAT_RATE" || (plan == "ANNUAL" && commitment.is_flat_rate)) {
    return per_hour(price(location, "flat_rate.annual_per_month"));
  }
  if (plan == "ANNUAL") return slot_hour(location, commitment.pool.edition, Term::one_year);
  if (plan == "THREE_YEAR") return slot_hour(location, commitment.pool.edition, Term::three_year);
  return std::nullopt;
}

std::optional<double> Prices::on_demand_tib(std::string_view location) const {
  return price(location, "on_demand");
}

double Prices::built_in_model_factor() const {
  return *list_prices().number("built_in_model_factor");
}

double Prices::spend_discount(Term term) const {
  return list_discount("spend_commitment_discount", term);
}

std::string Prices::readable(double amount) const {
  std::string text = readable_money(amount);
  if (currency_ != "USD") return text + " " + currency_;
  return text.insert(text.starts_with('-') ? 1 : 0, "$");
}

std::string Prices::basis() const {
  std::string text = fmt::format("Costs are in {} at {}list prices as of {}", currency_,
                                 has_own_regions_ ? "the configured prices, and otherwise " : "",
                                 *list_prices().text("as_of"));
  if (discount_ > 0) text += fmt::format(", less {:g}%", discount_ * 100);
  if (currency_ != "USD")
    text += fmt::format(", at {} {} to the dollar", exchange_rate_, currency_);
  return text + (free_tier_ ? ", after the free tier." : ", before the free tier.");
}

}  // namespace slotwise::cost
