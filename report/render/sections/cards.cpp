#include "report/render/sections/cards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "report/findings/twins.hpp"
#include "report/matching/model.hpp"
#include "report/matching/score.hpp"

namespace gpubench {
namespace {

bool is_clearly_worse(const Result& it, const Result& typical) {
  const double value = it.value.value_or(0);
  const double usual = typical.value.value_or(0);
  const double share = findings::notable_twin_share(it);
  if (it.better == Better::lower) {
    return share * value > usual && it.low.value_or(value) > typical.high.value_or(usual);
  }
  return it.better == Better::higher && value < share * usual &&
         it.high.value_or(value) < typical.low.value_or(usual);
}

}  // namespace

std::string CardGroup::title() const {
  const DeviceInfo& device = *cards.front().device;
  std::string text = label;
  if (!device.name.empty() && device.name != device.id) {
    text += ": " + (cards.size() > 1 ? fmt::format("{} x ", cards.size()) : "") + device.name;
  }
  return fmt::format("{} ({}{})", text, kind_text(device),
                     device.driver.empty() ? "" : ", driver " + device.driver);
}

std::vector<CardGroup> group_cards(const Run& run) {
  std::map<std::string_view, Card> cards;
  for (const Result& result : run.results) cards[result.device].cases.push_back(&result);
  for (const Finding& finding : run.findings) cards[finding.device].findings.push_back(&finding);
  std::vector<const DeviceInfo*> devices;
  devices.reserve(run.devices.size());
  for (const DeviceInfo& device : run.devices) devices.push_back(&device);
  const std::vector<std::size_t> models = number_models(devices);

  std::vector<CardGroup> groups;
  std::map<std::size_t, std::size_t> group_of_model;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    // Nothing says that devices with no name are alike.
    const std::size_t model = devices[i]->name.empty() ? devices.size() + i : models[i];
    const auto [place, is_new] = group_of_model.try_emplace(model, groups.size());
    if (is_new) groups.emplace_back();
    Card& card = cards[devices[i]->id];
    groups[place->second].cards.push_back(
        {{devices[i]->id, &run, devices[i]}, std::move(card.cases), std::move(card.findings)});
  }
  for (CardGroup& group : groups) {
    std::vector<std::string> ids(group.cards.size());
    std::ranges::transform(group.cards, ids.begin(), &Card::label);
    group.label = id_ranges(ids);
  }
  return groups;
}

std::string id_ranges(const std::vector<std::string>& ids) {
  const auto stem = [](const std::string& id) { return id.substr(0, id.rfind(':') + 1); };
  const auto number = [&](const std::string& id) {
    return stem(id).empty() ? std::nullopt : parse_number(id.substr(stem(id).size()));
  };
  const auto follows_on = [&](std::size_t i) {
    return i > 0 && i < ids.size() && stem(ids[i]) == stem(ids[i - 1]) && number(ids[i]) &&
           number(ids[i - 1]);
  };
  const auto is_next = [&](std::size_t i) {
    return follows_on(i) && number(ids[i]) == number(ids[i - 1]).value_or(0) + 1;
  };
  std::string text;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (!follows_on(i)) {
      text += (i == 0 ? "" : ", ") + ids[i];
    } else if (!is_next(i) || !is_next(i + 1)) {
      text += (is_next(i) ? "-" : ",") + ids[i].substr(stem(ids[i]).size());
    }
  }
  return text;
}

FoldedCase::FoldedCase(const Results& results) : typical{results.at(0)} {
  for (const Result* result : results) {
    if (result->value) measured.push_back(result);
    if (is_failure(result->status)) odd.push_back(result);
  }
  if (measured.empty()) {
    odd.clear();
    return;
  }
  std::ranges::stable_sort(
      measured, {}, [](const Result* it) { return score_of(it->value.value_or(0), it->better); });
  typical = measured[measured.size() / 2];
  for (const Result* result : measured) {
    if (is_clearly_worse(*result, *typical)) odd.push_back(result);
  }
}

}  // namespace gpubench
