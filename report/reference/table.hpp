#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "report/reference/card.hpp"

namespace gpubench::reference {

class Table {
 public:
  /// The files of configs/reference/.
  static Table built_in();

  /// Adds a user's rows, which come before the built-in ones. Throws UsageError with the file, the
  /// line and the cause.
  void add_file(std::string_view text, const std::string& name) { read(text, name, false); }

  const std::vector<Card>& cards() const { return cards_; }

  /// The rows that a name may mean: one for "NVIDIA H100 80GB HBM3" or "h100-sxm5", and three for
  /// "H100".
  std::vector<const Card*> named(std::string_view name) const;

  /// Those of them that also fit the device's compute units and memory. A MIG slice gets its
  /// card's.
  std::vector<const Card*> candidates(const DeviceInfo& device) const;

  /// Null unless exactly one row fits.
  const Card* card_of(const DeviceInfo& device) const;

 private:
  void read(std::string_view text, const std::string& name, bool is_built_in);
  void index_names();

  std::map<std::string, Source> sources_;
  std::vector<Card> cards_;
  /// Places in `cards_`.
  std::multimap<std::string, std::size_t> by_driver_name_;
  std::multimap<std::string, std::size_t> by_family_;
};

/// The one that limits and findings use. Files are added before any result is judged.
Table& table();

/// Whether people would say that the device is a `wanted`: "H100" names an H100 SXM and an H100
/// PCIe, but "A10" is no A100.
bool answers_to(const DeviceInfo& device, std::string_view wanted);

/// By its row, or else by its name and architecture.
CardClass class_of(const DeviceInfo& device, const Card* card);
CardClass class_of(const DeviceInfo& device);
bool is_laptop(const DeviceInfo& device);
/// Whether its copies to other cards stay clear of PCIe.
bool has_own_fabric(const DeviceInfo& device);

/// "66 compute units, where the H100 SXM has 132", for a data-centre card that has far less than
/// its name stands for. Otherwise empty.
std::string shortfall_from_model(const DeviceInfo& device);

}  // namespace gpubench::reference
