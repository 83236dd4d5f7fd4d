#include "command/each_forecaster.hpp"
#include "command/fitting.hpp"

namespace nonstat {
namespace {

void run_update(Run& run) {
  for_each_saved(run, OldRows::refuse, [](const Forecaster& forecaster, const Series&) {
    const Composition composition = composition_of(forecaster);
    Document document{.fields = forecaster_fields(forecaster, composition)};
    document.notices = composition.notices;
    document.fields.push_back({"last", forecaster.calendar.label(forecaster.next_slot() - 1)});
    return document;
  });
  if (!run.arguments.has("save") && !run.keep_models)
    run.notify({"not_saved", "Nothing was saved; add `--save MODEL.json` to keep the updated model."});
}

}  // namespace

Command update_command() {
  return {.name = "update",
          .summary = "Advance a saved model by new rows, without fitting it again",
          .examples = {"nonstat update new_rows.csv --from model.json --save model.json"},
          .options = {Option::of(OptionKind::model, "from", "The model that fit `--save` or forecast `--save` wrote"),
                      Option::output("save", "MODEL.json", "Where the advanced model goes; it may be the same file")},
          .run = run_update};
}

}  // namespace nonstat
