#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/config.h"
#include "base/units.h"
#include "model/capacity.h"

namespace slotwise::cost {

constexpr double kHoursPerMonth = 730;

enum class Term : uint8_t { pay_as_you_go, one_year, three_year };

// A spend-based committed use discount: a fee for every hour, which pays for the location's
// pay-as-you-go slots at a discount. What an hour leaves unspent is lost.
struct SpendCommitment {
  std::string location;
  Window window;
  double hourly_fee = 0;
  double hourly_cover = 0;  // the pay-as-you-go cost that the fee pays for
};

// The list prices in data/prices.toml, with the configuration's [prices] laid over them. Every
// amount is in currency(), after the negotiated discount. An unknown price is nothing.
class Prices {
 public:
  explicit Prices(const Config& config);  // throws Error for a value that makes no sense

  std::optional<double> slot_hour(std::string_view location, std::string_view edition,
                                  Term term = Term::pay_as_you_go) const;
  // By the commitment's plan, legacy flat-rate plans included.
  std::optional<double> slot_hour(const CommitmentSpan& commitment) const;
  std::optional<double> on_demand_tib(std::string_view location) const;
  double built_in_model_factor() const;

  // The share of the pay-as-you-go price that a spend-based commitment of this term takes off.
  double spend_discount(Term term) const;
  const std::vector<SpendCommitment>& spend_commitments() const { return spend_commitments_; }
  bool free_tier() const { return free_tier_; }

  const std::string& currency() const { return currency_; }  // ISO 4217
  std::string readable(double amount) const;                 // $1,234.50 or 1,234.50 EUR
  std::string basis() const;  // a sentence that says which prices these are

 private:
  std::optional<double> price(std::string_view location, const std::string& key) const;
  void read_regions(const Config& regions);
  SpendCommitment read_spend_commitment(const Config& table) const;

  // In dollars, by location and then by a key such as "enterprise.payg".
  std::map<std::string, std::map<std::string, double>, std::less<>> dollars_;
  std::vector<SpendCommitment> spend_commitments_;
  std::string currency_;
  double discount_ = 0;
  double exchange_rate_ = 1;
  bool free_tier_ = false;
  bool has_own_regions_ = false;
};

}  // namespace slotwise::cost
