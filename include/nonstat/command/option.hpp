#pragma once
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// An option is described once. Its help, its checks and its type in Python all come from the description.
///
///     Option::integer("length", 1, 1000, "Values in each path").by_default("100")
///     Option::number("floor", "Nothing is forecast below this").or_words({"none"})
///     Option::column("regressors", "Columns that explain the values").list()
///     Option::choice("basis", bases, "The basis")      with  const Choices<Basis> bases{{"haar", Basis::haar}, ...}
///
/// A command then reads arguments.integer("length"), arguments.choice("basis", bases) and so on, already checked.
namespace nonstat {

/// The words of an option, each with its meaning.
template <class T>
using Choices = std::vector<std::pair<std::string_view, T>>;

enum class OptionKind {
  flag,     ///< Takes no value.
  boolean,  ///< yes or no.
  integer,
  number,
  choice,  ///< One of `words`.
  text,
  label,   ///< A word or a number, such as a sheet's.
  column,  ///< By name, or by number from 1.
  time,    ///< A date or number on the series' calendar.
  pair,    ///< NAME:VALUE. A list of them is a dict in Python.
  table,   ///< A file to read, or a frame in Python.
  model,   ///< A model file to read, or a Model in Python.
  output,  ///< A file to write.
};

struct Option {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  std::string name;  ///< Without the dashes.
  OptionKind kind = OptionKind::flag;
  std::string about;
  double least = -unbounded;  ///< For an integer or a number, as is the next.
  double most = unbounded;
  std::vector<std::string> words;  ///< The choices; for other kinds, words that may stand for the whole value.
  bool is_list = false;
  std::optional<std::size_t> length;    ///< Of a list, if it is fixed.
  std::optional<std::string> fallback;  ///< The default, if it does not depend on the data.
  std::string placeholder;              ///< If empty, the help derives it from the rest.

  [[nodiscard]] static Option of(OptionKind kind, std::string_view name, std::string_view about);
  [[nodiscard]] static Option flag(std::string_view name, std::string_view about);
  [[nodiscard]] static Option boolean(std::string_view name, std::string_view about);
  [[nodiscard]] static Option integer(std::string_view name, double least, double most, std::string_view about);
  [[nodiscard]] static Option number(std::string_view name, std::string_view about);
  [[nodiscard]] static Option number(std::string_view name, double least, double most, std::string_view about);
  [[nodiscard]] static Option choice(std::string_view name, std::vector<std::string> words, std::string_view about);
  template <class T>
  [[nodiscard]] static Option choice(std::string_view name, const Choices<T>& choices, std::string_view about) {
    Option option = of(OptionKind::choice, name, about);
    for (const auto& [word, meaning] : choices) option.words.emplace_back(word);
    return option;
  }
  [[nodiscard]] static Option text(std::string_view name, std::string_view placeholder, std::string_view about);
  [[nodiscard]] static Option column(std::string_view name, std::string_view about);
  [[nodiscard]] static Option table(std::string_view name, std::string_view about);
  [[nodiscard]] static Option output(std::string_view name, std::string_view placeholder, std::string_view about);

  [[nodiscard]] Option list(std::optional<std::size_t> fixed_length = std::nullopt) &&;
  [[nodiscard]] Option or_words(std::vector<std::string> others) &&;
  [[nodiscard]] Option by_default(std::string_view value) &&;
  [[nodiscard]] Option shown_as(std::string_view text) &&;

  /// What it takes, such as "N", "X|none" or "mean|sum|last". Empty for a flag.
  [[nodiscard]] std::string takes() const;
  /// `about`, and the default.
  [[nodiscard]] std::string help() const;
};

}  // namespace nonstat
