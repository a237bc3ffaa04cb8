// A libFuzzer target for the TOML files that people type. scripts/fuzz builds and runs it.

#include <cstdint>
#include <cstdlib>
#include <functional>

#include "cli/setup/boards.hpp"
#include "cli/setup/profile.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "report/read/input_file.hpp"
#include "report/reference/table.hpp"
#include "report/verdict/gate/policy.hpp"

namespace gpubench {
namespace {

/// Any other exception is a crash, and so is a message that does not name the file.
void read_or_refuse(const std::function<void()>& read) {
  try {
    read();
  } catch (const UsageError& error) {
    if (!contains(error.what(), "typed.toml")) std::abort();
  }
}

void read_as_every_setting(const std::string& text) {
  static const reference::Table built_in = reference::Table::built_in();
  const DeviceInfo card{.id = "cuda:0", .kind = DeviceKind::gpu, .name = "NVIDIA H100 80GB HBM3"};
  read_or_refuse([&] { parse_profile(text, "typed.toml"); });
  read_or_refuse([&] { parse_board(text, "typed.toml"); });
  read_or_refuse([&] {
    gate::parse_policy(text, "typed.toml").terms_for(card, {.benchmark = "memory.read"});
  });
  if (!contains(text, "cards") && !contains(text, "sources")) return;  // The copy is slow.
  read_or_refuse([&] {
    reference::Table table = built_in;
    table.add_file(text, "typed.toml");
    table.card_of(card);
  });
}

}  // namespace
}  // namespace gpubench

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string text;
  try {
    text = gpubench::decode_text(std::string{data, data + size});
  } catch (const gpubench::UsageError&) {
    return 0;
  }
  gpubench::read_as_every_setting(text);
  return 0;
}
