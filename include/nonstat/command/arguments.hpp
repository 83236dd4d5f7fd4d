#pragma once
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nonstat {

/// A command's options as text, by name without the dashes. Both front ends fill it, so options are checked once.
/// Each getter gives nothing for an option that was not given, and throws UsageError for a bad value.
class Arguments {
 public:
  Arguments() = default;
  Arguments(std::initializer_list<std::pair<const std::string, std::string>> values) : values_(values) {}

  void set(const std::string& name, std::string value) { values_[name] = std::move(value); }
  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }

  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  [[nodiscard]] std::optional<double> number(std::string_view name) const;
  [[nodiscard]] std::optional<int> integer(std::string_view name, int least, int most) const;
  /// Lists are separated by commas.
  [[nodiscard]] std::vector<std::string> texts(std::string_view name) const;
  [[nodiscard]] std::vector<double> numbers(std::string_view name) const;
  [[nodiscard]] std::vector<int> integers(std::string_view name, int least, int most) const;
  [[nodiscard]] std::vector<double> periods() const;
  [[nodiscard]] std::uint64_t seed() const;

  /// The meaning of whichever of the words was given, in any case.
  template <class T>
  [[nodiscard]] std::optional<T> choice(std::string_view name,
                                        std::initializer_list<std::pair<std::string_view, T>> meanings) const {
    if (!has(name)) return std::nullopt;
    std::vector<std::string_view> words;
    for (const auto& meaning : meanings) words.push_back(meaning.first);
    return meanings.begin()[position(name, words)].second;
  }
  /// The place of the given word among `words`. The option must be present.
  [[nodiscard]] std::size_t position(std::string_view name, const std::vector<std::string_view>& words) const;

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace nonstat
