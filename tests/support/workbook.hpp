#pragma once
#include <fmt/core.h>

#include <string>
#include <vector>

#include "support/zip.hpp"

namespace nonstat::testing {

struct TestSheet {
  std::string name;
  std::string rows;
  std::string after_rows;
  bool hidden = false;
};

inline std::string relationships(const std::vector<std::pair<std::string, std::string>>& types_and_targets) {
  std::string text = "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'>";
  for (const auto& [type, target] : types_and_targets) {
    text += fmt::format(
        "<Relationship Id='{1}' Type='http://purl.oclc.org/ooxml/officeDocument/relationships/{0}' Target='{1}'/>",
        type, target);
  }
  return text + "</Relationships>";
}

/// The parts of an xlsx file, under names of their own. Style 1 is a date, 2 a time of day, 3 a number with a unit, and
/// 4 has the built-in format `format`. The shared strings are "date" and "y". The prefix x is the main namespace too.
inline std::map<std::string, std::string> workbook_parts(const std::vector<TestSheet>& sheets,
                                                         const std::string& settings = "", int format = 0) {
  const auto root = [](std::string_view name, const std::string& content) {
    return fmt::format("<{0} xmlns='{1}' xmlns:x='{1}' xmlns:r='urn:r' xmlns:other='urn:other'>{2}</{0}>", name,
                       "http://schemas.openxmlformats.org/spreadsheetml/2006/main", content);
  };
  std::map<std::string, std::string> parts{
      {"_rels/.rels", relationships({{"officeDocument", "/book/main.xml"}})},
      {"formats.xml",
       root("styleSheet", R"(<numFmts><numFmt numFmtId="164" formatCode="[$-409]mmm\-yy"/>)"
                          R"(<numFmt numFmtId="165" formatCode="0.0 &quot;days&quot;"/></numFmts>)"
                          R"(<cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="20"/><xf numFmtId="165"/>)" +
                              fmt::format("<xf numFmtId='{}'/></cellXfs>", format))},
      {"book/words.xml",
       root("sst", "<si><r><t>da</t></r><r><t>te</t></r><rPh><t>no</t></rPh></si><si><t>y</t></si>")}};
  std::vector<std::pair<std::string, std::string>> links{{"styles", "../formats.xml"}, {"sharedStrings", "words.xml"}};
  std::string list;
  for (const auto& [name, rows, after_rows, hidden] : sheets) {
    list += fmt::format("<sheet name='{0}' r:id='{0}' state='{1}'/>", name, hidden ? "hidden" : "visible");
    links.emplace_back("worksheet", name);
    parts["book/" + name] = root("worksheet", fmt::format("<sheetData>{}</sheetData>{}", rows, after_rows));
  }
  parts["book/main.xml"] = root("workbook", fmt::format("{}<sheets>{}</sheets>", settings, list));
  parts["book/_rels/main.xml.rels"] = relationships(links);
  return parts;
}

inline std::string workbook_of(const std::vector<TestSheet>& sheets, const std::string& settings = "", int format = 0) {
  return zip_of(workbook_parts(sheets, settings, format));
}

}  // namespace nonstat::testing
