// A libFuzzer target for the readers of results, logs and sheets. scripts/fuzz builds and runs it.

#include <cstdint>
#include <cstdlib>

#include "core/error.hpp"
#include "core/result_file.hpp"
#include "core/text.hpp"
#include "core/transformer.hpp"
#include "report/findings/conclude.hpp"
#include "report/read/formats.hpp"
#include "report/read/input_file.hpp"
#include "report/read/model_config.hpp"
#include "report/read/shapes.hpp"
#include "report/render/render.hpp"

namespace gpubench {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

/// What the rest of gpubench relies on. An exception from here is a crash, as it should be.
void check_run(Run run) {
  for (const Result& result : run.results) {
    require((result.status == Status::ok) == result.value.has_value());
  }
  require(run_from_json(to_json(run)).results.size() == run.results.size());
  draw_findings(run);
  for (const Format format : {Format::csv, Format::table}) {
    const std::string text = render(run, format);
    require(printable(text) == replace_all(text, "\n", " "));
  }
}

void read_every_way(const std::string& bytes) {
  std::vector<Run> runs;
  try {
    const std::string text = decode_text(bytes);
    if (text.starts_with("m,")) {
      require(!parse_shapes(text).empty());
      return;
    }
    if (contains(text, "model_type")) {
      const std::optional<Transformer> model = Transformer::from(parse_model_config(text).sizes);
      require(model && model->parameters() > 0 && model->degrees().front() == 1);
      return;
    }
    runs = parse_machines(text, [](const std::string& /*warning*/) {});
  } catch (const UsageError& error) {
    require(!contains(error.what(), "\x1b"));
    return;
  }
  require(!runs.empty());
  for (const Run& run : runs) check_run(run);
}

}  // namespace
}  // namespace gpubench

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gpubench::read_every_way({data, data + size});
  return 0;
}
