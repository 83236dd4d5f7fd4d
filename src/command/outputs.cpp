#include "nonstat/command/outputs.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "nonstat/io/output_file.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat {

std::vector<Output> side_outputs(const Command& command, const Arguments& arguments) {
  std::vector<Output> outputs;
  for (const Option& option : command.options) {
    if (option.kind == OptionKind::output && arguments.has(option.name))
      outputs.push_back({option.name, *arguments.text(option.name)});
  }
  if (arguments.has("plot") && std::ranges::count(outputs, "plot", &Output::option) == 0)
    outputs.push_back({"plot", *arguments.text("plot")});
  return outputs;
}

void refuse_shared_outputs(const std::vector<Output>& outputs) {
  const auto named = [](const Output& output) {
    return output.option.empty() ? "standard output" : fmt::format("`--{}`", output.option);
  };
  for (auto first = outputs.begin(); first != outputs.end(); ++first) {
    for (auto second = first + 1; second != outputs.end(); ++second) {
      if (!are_one_output(first->path, second->path)) continue;
      throw UsageError(fmt::format("{} and {} name one file, {}; give each a path of its own", named(*first),
                                   named(*second), first->path));
    }
  }
}

bool names_foreign_format(const std::string& path) {
  // Other endings, such as .dat, .out or .2024, promise nothing.
  constexpr std::string_view foreign =
      " .7z .arrow .avro .bz2 .db .doc .docx .dta .duckdb .feather .fst .geojson .gif .gpkg .grib .gz .h5 .hdf .hdf5 "
      ".ipc"
      " .joblib .jpeg .jpg .jsonl .lz4 .mat .msgpack .nc .nc4 .ndjson .npy .npz .numbers .ods .orc .parq .parquet .pdf"
      " .pickle .pkl .png .pptx .pq .rda .rdata .rds .sas7bdat .sav .shp .sql .sqlite .sqlite3 .tab .tar .tex .tgz .tif"
      " .tiff .toml .tsv .xls .xlsb .xlsm .xlsx .xml .xz .yaml .yml .zarr .zip .zst ";
  const std::string extension = to_lower(std::filesystem::path(path).extension().string());
  return !extension.empty() && foreign.find(" " + extension + " ") != std::string_view::npos;
}

}  // namespace nonstat
