#include "io/remarks.hpp"

#include <fmt/core.h>

#include <span>

#include "io/text.hpp"

namespace nonstat::inline io_detail {

void Remarks::add(const std::string& id, Notice remark) {
  auto& said = remarks_[remark.code];
  if (said.empty() || said.back().first != id) said.emplace_back(id, std::move(remark));
}

void Remarks::report(bool with_ids, Notices& assumptions, Notices& details) const {
  const auto led_by = [](const std::string& lead, Notice remark) {
    remark.sentence.insert(0, lead);
    return remark;
  };
  for (const auto& [code, said] : remarks_) {
    const auto& [first_id, first_remark] = said.front();
    const std::string others = said.size() > 1 ? fmt::format(" and {} more", said.size() - 1) : "";
    assumptions.push_back(
        led_by(with_ids ? fmt::format("in series {}{} ", quote(first_id), others) : "", first_remark));
    for (const auto& [id, remark] : std::span(said).subspan(1))
      details.push_back(led_by(fmt::format("in series {} ", quote(id)), remark));
  }
}

void summarise(const Notices& assumptions, Notices& notices) {
  if (assumptions.empty()) return;
  Notice summary("reading", "");
  for (const auto& assumption : assumptions) {
    (summary.sentence += summary.sentence.empty() ? "In reading: " : "; ") += assumption.sentence;
    summary.values.emplace_back(assumption.code, assumption.sentence);
  }
  summary.sentence += '.';
  notices.push_back(std::move(summary));
}

}  // namespace nonstat::inline io_detail
