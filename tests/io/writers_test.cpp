#include <gmock/gmock.h>

#include <filesystem>

#include "nonstat/io/output_file.hpp"
#include "nonstat/io/writer.hpp"
#include "nonstat/numeric/error.hpp"
#include "support/program.hpp"

namespace nonstat::testing {
namespace {

template <class Make>
std::string written(const Make& make, const std::vector<Document>& documents) {
  std::string text;
  const auto writer = make([&](std::string_view piece) { text += piece; });
  for (const auto& document : documents) writer->write(document);
  writer->finish();
  return text;
}

TEST(CsvWriter, KeepsTextAsTextAndNumbersWhole) {
  const Table table{{{"ds", Times::range(Calendar(), 0, 2)}, {"y", std::vector{0.1 + 0.2, missing}}}};
  const auto series = [&](const char* id) { return Document{.id = id, .fields = {{"t", table}}, .main_table = "t"}; };
  EXPECT_EQ(written(csv_writer, {series("=SUM(A1)"), {.id = "bad", .failure = "no"}, series("a,\"b\"")}),
            "unique_id,ds,y\n'=SUM(A1),1,0.30000000000000004\n'=SUM(A1),2,\n"
            "\"a,\"\"b\"\"\",1,0.30000000000000004\n\"a,\"\"b\"\"\",2,\n");
}

TEST(CsvWriter, PutsPlainFieldsUnderAllTheirNames) {
  const Document first{.id = "a", .fields = {{"fit", Record{{"ar1", 0.5}}}, {"periods", std::vector{24.0, 168.0}}}};
  const Document second{.id = "b", .fields = {{"notes", List{"one phrase", "another"}}}};
  EXPECT_EQ(written(csv_writer, {first, second}),
            "unique_id,fit.ar1,periods,notes\na,0.5,24 168,\nb,,,\"one phrase; another\"\n");
}

TEST(JsonWriter, WritesValidJsonForAnyTextAndNumber) {
  EXPECT_EQ(to_json(std::vector{missing, 1e-300, -std::numeric_limits<double>::infinity()}), "[null,1e-300,null]");
  EXPECT_EQ(to_json("a\"\\\x1b\xff"), "\"a\\\"\\\\\\u001b\ufffd\"");
  const auto make = [](TextSink sink) { return json_writer(std::move(sink)); };
  EXPECT_THAT(written(make, {{.id = "007", .failure = "no"}}),
              ::testing::HasSubstr(R"({"unique_id":"007","error":"no")"));
}

TEST(Printable, KeepsControlCharactersFromTheTerminal) {
  EXPECT_EQ(printable("größe\x1b[2J\xc2\x9b\xff"), "größe\ufffd[2J\ufffd\ufffd");
}

TEST(OutputFile, ReplacesTheOldFileOnlyWhenItIsComplete) {
  const Scratch scratch;
  const std::string path = scratch.write("out.csv", "old");
  OutputFile(path, {}).write(std::string(100'000, 'x'));
  EXPECT_EQ(scratch.read("out.csv"), "old");
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(scratch.path(""))), 1);
  write_file(path, "new", {});
  EXPECT_EQ(scratch.read("out.csv"), "new");
}

TEST(OutputFile, KnowsTheInputByAnotherName) {
  const Scratch scratch;
  const std::string input = scratch.write("in.csv", "data");
  std::filesystem::create_symlink(input, scratch.path("link.csv"));
  EXPECT_THROW(write_file(scratch.path("link.csv"), "new", {input}), InputError);
  EXPECT_EQ(scratch.read("in.csv"), "data");
}

}  // namespace
}  // namespace nonstat::testing
