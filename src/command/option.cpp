#include "nonstat/command/option.hpp"

#include <fmt/format.h>

namespace nonstat {
namespace {

std::string_view usual_placeholder(OptionKind kind) {
  using enum OptionKind;
  switch (kind) {
    case integer:
      return "N";
    case number:
      return "X";
    case column:
      return "COLUMN";
    case time:
      return "T";
    case pair:
      return "NAME:VALUE";
    case table:
      return "FILE";
    case model:
      return "MODEL.json";
    default:
      return "";
  }
}

}  // namespace

Option Option::of(OptionKind kind, std::string_view name, std::string_view about) {
  return {.name = std::string(name), .kind = kind, .about = std::string(about)};
}

Option Option::flag(std::string_view name, std::string_view about) { return of(OptionKind::flag, name, about); }

Option Option::boolean(std::string_view name, std::string_view about) {
  return of(OptionKind::boolean, name, about).or_words({"yes", "no"});
}

Option Option::integer(std::string_view name, double least, double most, std::string_view about) {
  Option option = number(name, least, most, about);
  option.kind = OptionKind::integer;
  return option;
}

Option Option::number(std::string_view name, std::string_view about) { return of(OptionKind::number, name, about); }

Option Option::number(std::string_view name, double least, double most, std::string_view about) {
  Option option = number(name, about);
  option.least = least;
  option.most = most;
  return option;
}

Option Option::choice(std::string_view name, std::vector<std::string> words, std::string_view about) {
  return of(OptionKind::choice, name, about).or_words(std::move(words));
}

Option Option::text(std::string_view name, std::string_view placeholder, std::string_view about) {
  return of(OptionKind::text, name, about).shown_as(placeholder);
}

Option Option::column(std::string_view name, std::string_view about) { return of(OptionKind::column, name, about); }

Option Option::table(std::string_view name, std::string_view about) { return of(OptionKind::table, name, about); }

Option Option::output(std::string_view name, std::string_view placeholder, std::string_view about) {
  return of(OptionKind::output, name, about).shown_as(placeholder);
}

Option Option::list(std::optional<std::size_t> fixed_length) && {
  is_list = true;
  length = fixed_length;
  return std::move(*this);
}

Option Option::or_words(std::vector<std::string> others) && {
  words = std::move(others);
  return std::move(*this);
}

Option Option::by_default(std::string_view value) && {
  fallback = value;
  return std::move(*this);
}

Option Option::shown_as(std::string_view text) && {
  placeholder = text;
  return std::move(*this);
}

std::string Option::takes() const {
  if (!placeholder.empty()) return placeholder;
  std::vector<std::string> forms = words;
  if (const std::string_view one = usual_placeholder(kind); !one.empty())
    forms.insert(forms.begin(), is_list ? fmt::format("{0}[,{0}]", one) : std::string(one));
  return fmt::format("{}", fmt::join(forms, "|"));
}

std::string Option::help() const { return fallback ? fmt::format("{}. Default: {}", about, *fallback) : about; }

}  // namespace nonstat
