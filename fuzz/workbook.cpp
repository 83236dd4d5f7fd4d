// A workbook's five parts, one on each line. They are zipped here, since mutated archives only fail their checksums.
#include "exercise.hpp"
#include "nonstat/io/reader.hpp"
#include "support/zip.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace nonstat;
  std::string_view text(data, size);
  if (text.starts_with("PK")) {
    fuzz::attempt([&] { fuzz::exercise(parse_frame(text)); });
    return 0;
  }
  std::map<std::string, std::string> parts{
      {"_rels/.rels",
       R"(<Relationships><Relationship Type="officeDocument" Target="xl/workbook.xml"/></Relationships>)"}};
  for (const char* name : {"workbook.xml", "_rels/workbook.xml.rels", "styles.xml", "sharedStrings.xml", "a.xml"}) {
    const std::string& part = parts[std::string("xl/") + name] = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  fuzz::attempt([&] { fuzz::exercise(parse_frame(testing::zip_of(parts, false))); });
  return 0;
}
