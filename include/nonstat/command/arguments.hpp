#pragma once
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "nonstat/command/option.hpp"

namespace nonstat {

/// The values of a command's options, by name without the dashes. A front end sets them, `run_command` checks them
/// against their descriptions, and the command reads them. A getter gives the default of an option that was left out,
/// or else nothing.
class Arguments {
 public:
  Arguments() = default;
  Arguments(std::initializer_list<std::pair<std::string, std::string>> values);

  /// As typed. Read as a list, it is split at the commas that are not within double quotes.
  void set(const std::string& name, std::string value);
  /// A list whose items may hold any character.
  void set_list(const std::string& name, std::vector<std::string> items);

  /// Throws UsageError if the option's value does not fit its description. Puts a word in lower case, and fills in
  /// the default.
  void check(const Option& option);

  /// Whether the user gave it.
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] bool given_as_list(std::string_view name) const;

  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  [[nodiscard]] std::optional<bool> boolean(std::string_view name) const;
  [[nodiscard]] std::optional<double> number(std::string_view name) const;
  /// A range here is for one that depends on other options. Throws UsageError outside it.
  [[nodiscard]] std::optional<int> integer(std::string_view name, int least = INT32_MIN, int most = INT32_MAX) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view name) const;
  [[nodiscard]] std::vector<double> numbers(std::string_view name) const;
  [[nodiscard]] std::vector<int> integers(std::string_view name) const;
  [[nodiscard]] std::vector<double> periods() const;
  [[nodiscard]] std::uint64_t seed() const;

  /// The meaning of the word that was given. Throws UsageError if it is none of these.
  template <class T>
  [[nodiscard]] std::optional<T> choice(std::string_view name, const Choices<T>& choices) const {
    const Entry* entry = find(name);
    if (entry == nullptr) return std::nullopt;
    for (const auto& [word, meaning] : choices) {
      if (word == entry->text) return meaning;
    }
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& [word, meaning] : choices) words.emplace_back(word);
    return choices[position(name, words)].second;
  }
  /// The place of the given word among `words`, in any case. The option must have a value.
  [[nodiscard]] std::size_t position(std::string_view name, const std::vector<std::string>& words) const;

 private:
  struct Entry {
    std::string name;
    std::string text;
    std::optional<std::vector<std::string>> items = std::nullopt;
    bool given = true;
  };

  [[nodiscard]] const Entry* find(std::string_view name) const;
  void put(Entry entry);

  std::vector<Entry> entries_;  ///< They are few, so a search beats a map.
};

}  // namespace nonstat
