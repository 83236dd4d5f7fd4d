#include "nonstat/series/notice.hpp"

#include <algorithm>

namespace nonstat {
namespace {

std::vector<std::string> texts_of(const Notices& notices, std::string Notice::* part) {
  std::vector<std::string> texts(notices.size());
  std::ranges::transform(notices, texts.begin(), part);
  return texts;
}

}  // namespace

Notice::Notice(std::string code, std::string sentence, std::vector<Detail> values, Place place)
    : code(std::move(code)), sentence(std::move(sentence)), values(std::move(values)), place(std::move(place)) {}

std::vector<std::string> sentences_of(const Notices& notices) { return texts_of(notices, &Notice::sentence); }

std::vector<std::string> codes_of(const Notices& notices) { return texts_of(notices, &Notice::code); }

}  // namespace nonstat
