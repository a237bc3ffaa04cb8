#pragma once

#include "report/findings/best_device.hpp"
#include "report/render/document.hpp"

/// Which device a piece of work should go to, in a run's report and in a comparison.
namespace gpubench {

/// Every device's roofs, with that of its link.
doc::Chart shared_roofline(const findings::BestDevices& best);
/// GEMM from the host and back, as measured and as predicted.
doc::Chart offload_chart(const findings::BestDevices& best);

/// The break-evens, and the figures that they follow from.
void add_break_evens(doc::Document& document, const findings::BestDevices& best, Format format);

/// All of those under a heading. Nothing unless the run has unlike devices.
void add_placement(doc::Document& document, const Run& run, Format format);

}  // namespace gpubench
