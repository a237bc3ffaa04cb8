#include "cli/reference_files.hpp"

#include "cli/console.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "report/read/input_file.hpp"
#include "report/reference/table.hpp"

namespace gpubench {
namespace {

void add_reference_file(const std::string& file) {
  reference::table().add_file(read_text_file(file), file);
}

}  // namespace

void add_reference_files_of_environment() {
  for (const std::string& file : split(environment("GPUBENCH_REFERENCE"), ':')) {
    if (!file.empty()) add_reference_file(file);
  }
}

void ReferenceRows::note_devices(const std::vector<DeviceInfo>& devices) {
  for (const DeviceInfo& device : devices) {
    for (const reference::Card* card : reference::table().candidates(device)) used_.insert(card);
  }
}

void ReferenceRows::warn_of_unused() const {
  std::vector<std::string> unused;
  for (const reference::Card& card : reference::table().cards()) {
    if (card.in_users_file && !used_.contains(&card)) unused.push_back(excerpt(card.model));
  }
  if (unused.empty()) return;
  print_warning("no device fits " + some_of(unused, 8) +
                " of your reference file. 'gpubench reference' lists the built-in names.");
}

Option reference_option() {
  return {.names = "--reference",
          .value = "FILE",
          .help = "Add your own cards and figures to the reference table",
          .repeatable = true,
          .take = add_reference_file};
}

}  // namespace gpubench
