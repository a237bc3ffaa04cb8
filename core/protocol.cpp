#include "core/protocol.hpp"

#include "core/json/schema.hpp"

namespace gpubench {

void members(json::Of<Sampling> auto& it, auto& member) {
  member("sample_seconds", it.sample_seconds, json::Presence::required);
  member("min_samples", it.min_samples, json::Presence::required);
  member("max_seconds", it.max_seconds, json::Presence::required);
  member("precision", it.precision, json::Presence::required);
  member("warm_up_seconds", it.warm_up_seconds, json::Presence::required);
  member("energy_seconds", it.energy_seconds);
  member("minimal_work", it.minimal_work, json::Presence::required);
  member("controls", it.controls);
}

void members(json::Of<DeviceAddress> auto& it, auto& member) {
  member("id", it.id, json::Presence::required);
  member("index", it.index, json::Presence::required);
}

void members(json::Of<DescribeRequest> auto& it, auto& member) { member("library", it.library); }

void members(json::Of<CompileRequest> auto& it, auto& member) {
  member("device", it.device);
  member("source_file", it.source_file);
  member("binary_file", it.binary_file);
}

void members(json::Of<MeasureRequest> auto& it, auto& member) {
  member("device", it.device);
  member("peers", it.peers);
  member("round", it.round);
  member("sampling", it.sampling, json::Presence::required);
  member("stocks_up", it.stocks_up);
  member("cases", it.cases);
}

void members(json::Of<NetworkRequest> auto& it, auto& member) {
  member("machine", it.machine);
  member("cards", it.cards);
  member("timeout_seconds", it.timeout_seconds);
}

void members(json::Of<NodeOrder> auto& it, auto& member) {
  member("node", it.node);
  member("step", it.step);
  member("serial", it.serial);
  member("by_nccl", it.by_nccl);
  member("partner", it.partner);
  member("rails", it.rails, json::Presence::required);
  member("first_rail", it.first_rail);
  member("bytes", it.bytes);
  member("slots", it.slots, json::Presence::required);
}

void members(json::Of<NodeReport> auto& it, auto& member) {
  member("node", it.node);
  member("machine", it.machine);
  member("results", it.results);
  member("failure", it.failure);
  member("is_stuck", it.is_stuck);
}

void members(json::Of<MemoryHolder> auto& it, auto& member) {
  member("process", it.process);
  member("name", it.name);
  member("bytes", it.bytes);
}

void members(json::Of<ListedGpu> auto& it, auto& member) {
  member("name", it.name);
  member("sliced", it.sliced);
  member("total_bytes", it.total_bytes);
  member("free_bytes", it.free_bytes);
  member("holders", it.holders);
}

void members(json::Of<LibrarySearch> auto& it, auto& member) {
  member("newest_usable", it.newest_usable);
  member("folders", it.folders);
  member("too_new", it.too_new);
  member("too_old", it.too_old);
  member("load_errors", it.load_errors);
}

void members(json::Of<DriverFacts> auto& it, auto& member) {
  member("library", it.library);
  member("load_error", it.load_error);
  member("start_error", it.start_error);
  member("supported_cuda", it.supported_cuda);
  member("built_cuda", it.built_cuda);
  member("gpus", it.gpus);
  member("gemm_search", it.gemm_search);
}

void members(json::Of<Record> auto& it, auto& member) {
  member("kind", it.kind, json::Presence::required);
  member("index", it.index);
  member("device", it.device);
  member("message", it.message);
  member("result", it.result);
  member("facts", it.facts);
  member("nodes", it.nodes);
  member("reports", it.reports);
}

namespace {

template <typename Message>
Message decoded(std::string_view line, const char* name) {
  Message message;
  json::read(json::parse(line), name, message);
  return message;
}

}  // namespace

std::string encode(const Request& request) {
  const json::Json body = std::visit([](const auto& it) { return json::write(it); }, request);
  return json::one_line({{"kind", request.index()}, {"body", body}});
}

std::string encode(const Record& record) { return json::one_line(json::write(record)); }

Request decode_request(std::string_view text) {
  const json::Json message = json::parse(text);
  const std::array<Request, std::variant_size_v<Request>> kinds{DescribeRequest{}, MeasureRequest{},
                                                                CompileRequest{}, NetworkRequest{}};
  Request request = kinds.at(message.at("kind"));
  std::visit([&](auto& it) { json::read(message.at("body"), "request", it); }, request);
  return request;
}

Record decode_record(std::string_view line) { return decoded<Record>(line, "record"); }

std::string encode(const std::vector<NodeOrder>& orders) {
  return json::one_line(json::write(orders));
}

std::string encode(const NodeReport& report) { return json::one_line(json::write(report)); }

std::vector<NodeOrder> decode_orders(std::string_view line) {
  return decoded<std::vector<NodeOrder>>(line, "orders");
}

NodeReport decode_report(std::string_view line) { return decoded<NodeReport>(line, "report"); }

}  // namespace gpubench
