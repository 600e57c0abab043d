#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <random>

#include "base/error.h"
#include "base/temporary_directory.h"
#include "base/text.h"
#include "store/schema.h"
#include "store/store.h"

namespace slotwise::store {
namespace {

constexpr int64_t kFilledRows = 300'000;

void add_table(Connection& connection) { connection.execute("CREATE TABLE added (n BIGINT)"); }

void fill_table(Connection& connection) {
  connection.execute(fmt::format("INSERT INTO added FROM range({})", kFilledRows));
}

void give_up(Connection& /*connection*/) { throw Error("this step fails"); }

// A store of today's format, and steps that only these tests know.
class MigrationTest : public testing::Test {
 protected:
  MigrationTest() { Store::try_open(directory_.path(), Access::write); }

  std::string file() const { return directory_.path() + "/history.duckdb"; }

  void upgrade(std::initializer_list<Migration> added) const {
    std::vector<Migration> steps(migrations().begin(), migrations().end());
    steps.insert(steps.end(), added);
    Connection connection{Database(file())};
    migrate(connection, steps);
  }

  // How many of the added steps the store records, and the rows that they made.
  std::pair<int64_t, int64_t> state() const {
    Connection connection{Database(file())};
    const int64_t version = std::stoi(read_property(connection, kFormatProperty));
    const bool has_table =
        connection.integer("SELECT count(*) FROM duckdb_tables() WHERE table_name = 'added'") > 0;
    return {version - kFirstFormat - std::ssize(migrations()),
            has_table ? connection.integer("SELECT count(*) FROM added") : -1};
  }

  static constexpr std::pair<int64_t, int64_t> kUntouched{0, -1};
  static constexpr std::pair<int64_t, int64_t> kUpgraded{2, kFilledRows};
  TemporaryDirectory directory_{"slotwise-test-"};
};

TEST_F(MigrationTest, EachStepRunsOnce) {
  upgrade({add_table});
  upgrade({add_table, fill_table});
  upgrade({add_table, fill_table});
  EXPECT_EQ(state(), kUpgraded);
}

TEST_F(MigrationTest, AFailedStepUndoesThoseBeforeIt) {
  EXPECT_THROW(upgrade({add_table, fill_table, give_up}), Error);
  EXPECT_EQ(state(), kUntouched);
}

TEST_F(MigrationTest, ANewerStoreIsRefusedUntouched) {
  upgrade({add_table});
  const std::string before = read_file(file());
  EXPECT_THROW(Store::try_open(directory_.path(), Access::read), Error);
  EXPECT_THROW(Store::try_open(directory_.path(), Access::write), Error);
  EXPECT_TRUE(read_file(file()) == before);
}

TEST_F(MigrationTest, AStoreFromBeforeTheFirstFormatIsRefused) {
  {
    Connection connection{Database(file())};
    write_property(connection, kFormatProperty, std::to_string(kFirstFormat - 1));
  }
  EXPECT_THROW(Store::try_open(directory_.path(), Access::read), Error);
  EXPECT_THROW(Store::try_open(directory_.path(), Access::write), Error);
}

TEST_F(MigrationTest, AKilledMigrationIsAllOrNothing) {
  const auto undo = [&] {
    Connection connection{Database(file())};
    connection.execute("DROP TABLE IF EXISTS added");
    write_property(connection, kFormatProperty, std::to_string(kFirstFormat + migrations().size()));
  };
  const Micros started = system_now();
  upgrade({add_table, fill_table});
  std::uniform_int_distribution<Micros> delay(0, (system_now() - started) * 3 / 2);
  std::mt19937 random(1);
  const char* kills = std::getenv("KILLS");
  for (int round = 0; round < (kills != nullptr ? std::stoi(kills) : 3); ++round) {
    undo();
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
      upgrade({add_table, fill_table});
      _exit(0);
    }
    usleep(delay(random));
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    const auto found = state();
    ASSERT_TRUE(found == kUntouched || found == kUpgraded) << found.first << " " << found.second;
  }
}

}  // namespace
}  // namespace slotwise::store
