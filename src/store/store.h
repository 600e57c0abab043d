#pragma once

#include <functional>
#include <memory>
#include <string>

#include "store/database.h"

namespace slotwise::store {

enum class Access : uint8_t { read, write };

// The history: one DuckDB file in a private directory. One process may write it, or several may
// read it. Within the process any thread may make a Reader or a Writer; Writers take turns.
class Store {
 public:
  // Null while another process holds the store. Writing creates a missing store; reading sees
  // it as empty. Throws Error for a store of a newer format, and leaves it untouched.
  static std::unique_ptr<Store> try_open(const std::string& directory, Access access);
  ~Store();

  const std::string& directory() const;
  int64_t size_bytes() const;

 private:
  friend class Reader;
  friend class Writer;
  struct State;
  explicit Store(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

// A view of the store at one moment: its queries agree with each other whatever is written.
class Reader : public Connection {
 public:
  explicit Reader(Store& store);

  Store& store() const { return store_; }
  // What Writer::set_property left; empty if nothing.
  std::string property(std::string_view name);

  // Something derived from the store alone, made once and shared until the next write.
  template <typename T, typename Make>
  const T& cached(const std::string& key, Make make) {
    return *static_cast<const T*>(
        find_or_make(key, [&] { return std::make_shared<const T>(make()); }));
  }

 private:
  struct Cache;
  friend class Store;
  const void* find_or_make(const std::string& key,
                           const std::function<std::shared_ptr<const void>()>& make);

  Store& store_;
  std::shared_ptr<Cache> cache_;
};

}  // namespace slotwise::store
