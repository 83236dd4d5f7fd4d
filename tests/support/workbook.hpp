#pragma once
#include <string>
#include <utility>
#include <vector>

#include "support/zip.hpp"

namespace nonstat::testing {

/// An xlsx file of sheets, each a name and the XML of its rows. Style 1 is a date, 2 a time of day, and 3 a number with
/// a unit. The shared strings are "date" and "y".
inline std::string workbook_of(const std::vector<std::pair<std::string, std::string>>& sheets, bool from_1904 = false) {
  std::map<std::string, std::string> parts{
      {"xl/styles.xml",
       R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]mmm\-yy"/>)"
       R"(<numFmt numFmtId="165" formatCode="0.0 &quot;days&quot;"/></numFmts>)"
       R"(<cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="20"/><xf numFmtId="165"/></cellXfs></styleSheet>)"},
      {"xl/sharedStrings.xml", "<sst><si><r><t>da</t></r><r><t>te</t></r></si><si><t>y</t></si></sst>"}};
  std::string& book = parts["xl/workbook.xml"] = from_1904 ? R"(<workbookPr date1904="1"/>)" : "";
  for (const auto& [name, rows] : sheets) {
    book.append("<sheet name='").append(name).append("' r:id='").append(name).append("'/>");
    parts["xl/_rels/workbook.xml.rels"]
        .append("<Relationship Id='")
        .append(name)
        .append("' Target='")
        .append(name)
        .append("'/>");
    parts[std::string("xl/").append(name)]
        .append("<worksheet><sheetData>")
        .append(rows)
        .append("</sheetData></worksheet>");
  }
  return zip_of(parts);
}

}  // namespace nonstat::testing
