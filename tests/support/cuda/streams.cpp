// Streams, and the events and graphs that go on them.

#include <chrono>
#include <optional>

#include "tests/support/cuda/runtime.hpp"

namespace gpubench::standin {
namespace {

using Works = std::vector<std::function<void()>>;
using Stamp = std::optional<std::chrono::steady_clock::time_point>;

struct StreamState {
  int device;
  Works pending;
  std::optional<Works> captured;
  bool capture_spoiled = false;
};

struct EventState {
  int device;
  std::shared_ptr<Stamp> last_record;  ///< The stamp is empty until the stream gets there.
};

// There is no default stream: gpubench never means to use it.
Handles<StreamState, cudaErrorInvalidResourceHandle> streams{"stream"};
Handles<EventState, cudaErrorInvalidResourceHandle> events{"event"};
Handles<Works, cudaErrorInvalidValue> graphs{"graph"};
Handles<Works, cudaErrorInvalidValue> executables{"executable graph"};

void finish(StreamState& stream) {
  for (const auto& work : std::exchange(stream.pending, {})) {
    try {
      if (runtime().sticky_error == cudaSuccess) work();
    } catch (const Refusal& fault) {
      runtime().sticky_error = static_cast<cudaError_t>(fault.status);
    }
  }
}

StreamState& not_capturing(StreamState& stream) {
  if (stream.captured) stream.capture_spoiled = true;
  require(!stream.captured, cudaErrorStreamCaptureUnsupported);
  return stream;
}

}  // namespace

void enqueue(cudaStream_t stream, std::function<void()> work) {
  StreamState& state = streams.at(stream);
  require(!state.capture_spoiled, cudaErrorStreamCaptureInvalidated);
  if (!state.captured && state.pending.size() == machine().stream_depth) finish(state);
  (state.captured ? *state.captured : state.pending).push_back(std::move(work));
}

int device_of(cudaStream_t stream) { return streams.at(stream).device; }

void finish_all_streams() {
  for (const auto& [handle, stream] : streams) finish(*stream);
}

void require_no_capture() {
  for (const auto& [handle, stream] : streams) not_capturing(*stream);
}

}  // namespace gpubench::standin

using namespace gpubench::standin;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return runtime_call([&] {
    require(flags <= cudaStreamNonBlocking, cudaErrorInvalidValue);
    streams.make(stream, {runtime().current_device});
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const cudaError_t status = runtime_call([&] { finish(streams.at(stream)); });
  streams.destroy(stream);
  return status;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return runtime_call([&] {
    finish(not_capturing(streams.at(stream)));
    require(runtime().sticky_error == cudaSuccess, runtime().sticky_error);
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return runtime_call([&] {
    require(device_of(stream) != runtime().faulted_device, cudaErrorIllegalAddress);
    require(not_capturing(streams.at(stream)).pending.empty(), cudaErrorNotReady);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return runtime_call([&] { events.make(event, {runtime().current_device}); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return cudaEventCreate(event);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  delay_if_slow("cudaEventQuery");
  return runtime_call([&] {
    const std::shared_ptr<Stamp>& record = events.at(event).last_record;
    require(!record || record->has_value(), cudaErrorNotReady);
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  events.destroy(event);
  return runtime().sticky_error;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return runtime_call([&] {
    EventState& state = events.at(event);
    require(state.device == device_of(stream), cudaErrorInvalidResourceHandle);
    state.last_record = std::make_shared<Stamp>();
    enqueue(stream, [stamp = state.last_record] { *stamp = std::chrono::steady_clock::now(); });
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return runtime_call([&] {
    const EventState& first = events.at(start);
    const EventState& last = events.at(end);
    require(first.last_record && last.last_record && first.device == last.device,
            cudaErrorInvalidResourceHandle);
    const Stamp from = *first.last_record;
    const Stamp to = *last.last_record;
    if (!from || !to) throw Refusal{cudaErrorNotReady};
    *milliseconds = std::chrono::duration<float, std::milli>{*to - *from}.count();
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  return runtime_call([&] {
    require(!streams.at(stream).captured, cudaErrorIllegalState);
    streams.at(stream).captured.emplace();
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return runtime_call([&] {
    StreamState& state = streams.at(stream);
    *graph = nullptr;
    const std::optional<Works> captured = std::exchange(state.captured, std::nullopt);
    if (!captured) throw Refusal{cudaErrorIllegalState};
    require(!std::exchange(state.capture_spoiled, false), cudaErrorStreamCaptureInvalidated);
    graphs.make(graph, *captured);
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  graphs.destroy(graph);
  return runtime().sticky_error;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  delay_if_slow("cudaGraphInstantiate");
  return runtime_call([&] { executables.make(executable, graphs.at(graph)); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  executables.destroy(executable);
  return runtime().sticky_error;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return runtime_call([&] {
    for (const auto& work : executables.at(executable)) enqueue(stream, work);
  });
}
