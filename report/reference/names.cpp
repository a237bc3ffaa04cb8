// From a name, as a driver or a person spells it, to rows of the table.

#include <algorithm>
#include <cctype>

#include <fmt/core.h>
#include <functional>
#include <regex>
#include "core/text.hpp"
#include "report/matching/model.hpp"
#include "report/reference/table.hpp"

namespace gpubench::reference {
namespace {

/// "NVIDIA A100-SXM4-80GB" is of the family "a100", in the form "sxm", with 80 GB.
struct Spelling {
  std::string family;
  std::string form;
  double gigabytes = 0;
};

/// Mesa adds its driver, as in "RX 9070 XT (RADV GFX1201)". A name from the list of PCI ids starts
/// with the chip, as in "Vega 20 [Radeon VII]".
std::string without_chip_and_driver(std::string name) {
  for (const char* driver : {" (radv", " (radeonsi", " (nvk", " (drm"}) {
    name = name.substr(0, name.find(driver));
  }
  const std::size_t bracket = name.find(" [radeon");
  return bracket == std::string::npos ? name : name.substr(bracket);
}

std::vector<std::string> words_of(std::string_view name) {
  // ROCm adds a target's features, as in "gfx90a:sramecc+:xnack-", and MIG adds a slice's profile.
  std::string text = without_chip_and_driver(model_name(name));
  text = text.substr(0, std::min(text.find(':'), text.find(" mig ")));
  for (const auto& [spelt, meant] :
       {std::pair{"max-q", "laptop"}, {"mobile", "laptop"}, {"pci-e", "pcie"}, {" gb ", "gb "}}) {
    text += ' ';
    text = replace_all(text, spelt, meant);
  }
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0; }, ' ');
  std::vector<std::string> words = split(text, ' ');
  // "8 x H100 GPUs".
  for (const char* filler : {"", "gpus", "card", "cards"}) std::erase(words, filler);
  return words;
}

bool is_brand(std::string_view word) {
  constexpr std::array brands{"nvidia", "geforce",    "tesla",   "amd",       "instinct", "radeon",
                              "intel",  "arc",        "data",    "center",    "r",        "tm",
                              "gpu",    "graphics",   "edition", "blackwell", "with",     "design",
                              "oam",    "generation", "hgx",     "dgx"};
  return std::ranges::count(brands, word) > 0 || word.starts_with("hbm") ||
         word.starts_with("gddr");
}

Spelling spelling_of(std::string_view name) {
  constexpr std::array forms{"sxm", "pcie", "nvl"};
  Spelling spelling;
  for (std::string_view word : words_of(name)) {
    const std::size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
    const std::string_view unit = word.substr(digits);
    const auto* form =
        std::ranges::find_if(forms, [&](const char* it) { return word.starts_with(it); });
    if (digits > 0 && (unit == "g" || unit == "gb" || unit == "gib")) {
      spelling.gigabytes = parse_number(word.substr(0, digits)).value_or(0);
    } else if (form != forms.end()) {
      spelling.form = *form;
    } else if (!is_brand(word)) {
      for (const std::string_view series : {"rtx", "gtx", "rx"}) {
        if (word.starts_with(series)) word.remove_prefix(series.size());
      }
      spelling.family += word;
    }
  }
  return spelling;
}

/// Before the RTX 30 series, NVIDIA gave its laptop chips the desktop's names, or at most an M.
bool may_be_laptop_chip(const DeviceInfo& device) {
  static const std::regex names{
      R"(\b(laptop|mx\d{3}|gtx (10[5-8]0|16[56]0)|rtx 20[5-8]0|[pt]\d{3}|[pt][1-5][02]00|)"
      R"(quadro rtx [345]000|(rx|gtx|geforce|quadro|arc|tm|pro) [a-z]?\d{3,4}(m|mx|s))\b)"};
  return std::regex_search(join(words_of(device.name.substr(0, 200)), " "), names) &&
         !contains(lower_case(device.name), "tesla");
}

/// Less memory comes with a narrower bus. Desktop cards are also rebuilt with more, and as fast.
bool fits_memory(const Card& card, double bytes) {
  const DeviceInfo whole{.memory_bytes = card.memory_gb * GiB};
  return same_memory_size(whole, {.memory_bytes = static_cast<std::int64_t>(bytes)}) ||
         (card.card_class != CardClass::datacenter &&
          bytes > static_cast<double>(whole.memory_bytes));
}

bool fits_device(const Card& card, const DeviceInfo& device) {
  if (device.slice) return device.compute_units > 0 && device.compute_units <= card.compute_units;
  return (device.compute_units == 0 || card.compute_units == 0 ||
          device.compute_units == card.compute_units) &&
         fits_memory(card, static_cast<double>(device.memory_bytes));
}

/// Whether the device has the memory that a name such as "V100 32GB" states. Cards keep some back.
bool has_memory_of(const DeviceInfo& device, const Spelling& wanted) {
  if (device.slice) return true;
  const double gigabytes = device.memory_bytes > 0 ? static_cast<double>(device.memory_bytes) / 1e9
                                                   : spelling_of(device.name).gigabytes;
  return gigabytes == 0 || gigabytes >= 0.95 * wanted.gigabytes;
}

std::vector<const Card*> models_meant_by(std::string_view wanted) {
  std::vector<const Card*> models = table().named(wanted);
  // "H100s" is a plural, and "L40S" is not.
  if (models.empty() && wanted.ends_with('s')) {
    models = table().named(wanted.substr(0, wanted.size() - 1));
  }
  // Drivers tell the H100 SXM from the others by its "HBM3".
  for (const std::string& word : words_of(wanted)) {
    const auto has_word = [&](const Card* card) {
      return std::ranges::count(words_of(join(card->names, " ")), word) > 0;
    };
    if (word.starts_with("hbm") && std::ranges::any_of(models, has_word)) {
      std::erase_if(models, std::not_fn(has_word));
    }
  }
  return models;
}

}  // namespace

void Table::index_names() {
  by_driver_name_.clear();
  by_family_.clear();
  for (std::size_t i = 0; i < cards_.size(); ++i) {
    by_family_.emplace(spelling_of(cards_[i].model).family, i);
    for (const std::string& name : cards_[i].names) {
      by_driver_name_.emplace(join(words_of(name), " "), i);
    }
  }
}

std::vector<const Card*> Table::named(std::string_view name) const {
  std::vector<const Card*> found;
  for (auto [it, end] = by_driver_name_.equal_range(join(words_of(name), " ")); it != end; ++it) {
    found.push_back(&cards_[it->second]);
  }
  const bool is_drivers_name = !found.empty();
  const Spelling typed = spelling_of(name);
  for (auto [it, end] = by_family_.equal_range(typed.family); it != end && !is_drivers_name; ++it) {
    const Card& card = cards_[it->second];
    const std::string form = spelling_of(card.model).form;
    if ((typed.form.empty() || form.empty() || typed.form == form) &&
        fits_memory(card, std::min(typed.gigabytes, 1e6) * GiB)) {
      found.push_back(&card);
    }
  }
  if (!std::ranges::all_of(found, &Card::built_in)) {
    std::erase_if(found, [](const Card* card) { return card->built_in; });
  }
  return found;
}

std::vector<const Card*> Table::candidates(const DeviceInfo& device) const {
  if (device.emulated) return {};
  std::vector<const Card*> found = named(device.name);
  std::erase_if(found, [&](const Card* card) { return !fits_device(*card, device); });
  return found;
}

const Card* Table::card_of(const DeviceInfo& device) const {
  const std::vector<const Card*> found = candidates(device);
  return found.size() == 1 ? found.front() : nullptr;
}

std::string shortfall_from_model(const DeviceInfo& device) {
  const std::vector<const Card*> namesakes = table().named(device.name);
  if (device.slice || device.emulated || namesakes.empty()) return "";
  const Card& least = *std::ranges::min(
      namesakes, {}, [](const Card* it) { return std::pair{it->compute_units, it->memory_gb}; });
  // Other classes share their names among several chips, and OpenCL counts units in several ways.
  if (least.card_class != CardClass::datacenter) return "";
  if (device.backend == "cuda" && device.compute_units > 0 &&
      device.compute_units < 0.9 * least.compute_units) {
    return fmt::format("{} compute units, where the {} has {}", device.compute_units, least.model,
                       least.compute_units);
  }
  if (device.memory_bytes > 0 && device.memory_bytes < least.memory_gb * GiB / 10 * 7) {
    return fmt::format("{} of memory, where the {} has {} GB", format_bytes(device.memory_bytes),
                       least.model, least.memory_gb);
  }
  return "";
}

bool answers_to(const DeviceInfo& device, std::string_view wanted) {
  std::vector<std::string> parts = words_of(wanted);
  std::erase(parts, "mig");
  if (std::erase(parts, "gpu") > 0 && parts.empty()) return device.kind == DeviceKind::gpu;
  if (parts.empty()) return device.is_real_accelerator();
  if (!shortfall_from_model(device).empty() || !has_memory_of(device, spelling_of(wanted))) {
    return false;
  }

  const std::vector<const Card*> models = models_meant_by(join(parts, " "));
  const std::vector<const Card*> candidates = table().candidates(device);
  if (!models.empty() && !candidates.empty()) {
    return std::ranges::all_of(candidates,
                               [&](const Card* it) { return std::ranges::count(models, it) > 0; });
  }
  // An "RTX 4090 D" is no RTX 4090.
  const Spelling own = spelling_of(device.name);
  const auto is_its_family = [&](const Card* it) {
    return spelling_of(it->model).family == own.family;
  };
  if (!models.empty() && std::ranges::none_of(models, is_its_family)) return false;

  // A model's name must be found as whole words. Anything else may also begin one, up to the end
  // of a number, as "MI300" does.
  const std::vector<std::string> words = words_of(device.name);
  return std::ranges::all_of(parts, [&](const std::string& part) {
    if (is_brand(part)) return contains(lower_case(device.name + device.vendor), part);
    return std::ranges::any_of(words, [&](const std::string& word) {
      return word == part || (models.empty() && word.starts_with(part) &&
                              std::isdigit(static_cast<unsigned char>(word[part.size()])) == 0);
    });
  });
}

CardClass class_of(const DeviceInfo& device, const Card* card) {
  if (card != nullptr && (!device.in_laptop || card->card_class == CardClass::datacenter)) {
    return card->card_class;
  }
  if (device.in_laptop || device.shares_host_memory || may_be_laptop_chip(device)) {
    return CardClass::laptop;
  }
  constexpr std::array datacenter_only{"sm_80", "sm_90", "sm_100", "sm_103"};
  return std::ranges::count(datacenter_only, device.architecture) > 0 ? CardClass::datacenter
                                                                      : CardClass::desktop;
}

CardClass class_of(const DeviceInfo& device) { return class_of(device, table().card_of(device)); }

bool is_laptop(const DeviceInfo& device) { return class_of(device) == CardClass::laptop; }

bool has_own_fabric(const DeviceInfo& device) {
  const Card* card = table().card_of(device);
  return device.conditions.nvlinks_up > 0 || (card != nullptr && card->has_board_fabric());
}

}  // namespace gpubench::reference
