#include "nonstat/command/command.hpp"

namespace nonstat {

#define NONSTAT_COMMAND(make) Command make();
#include "command_list.inc"
#undef NONSTAT_COMMAND

const std::vector<Command>& commands() {
  static const std::vector<Command> all{
#define NONSTAT_COMMAND(make) make(),
#include "command_list.inc"
#undef NONSTAT_COMMAND
  };
  return all;
}

}  // namespace nonstat
