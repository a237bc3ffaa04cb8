#pragma once

#include <string>

#include "core/names.hpp"
#include "core/result.hpp"

/// The cases that other tools' figures become. Their parameters, sweeps and units are those of the
/// catalogue, so that comparisons pair them with ours. A swept size is left out until it is known.
namespace gpubench::imports {

/// `direction` is "h2d" or "d2h".
Result link_case(const std::string& direction, const std::string& host_memory,
                 const std::string& engine = "copy");
Result local_copy_case(const std::string& engine = "copy");
Result memory_case(BenchmarkName benchmark);
Result peak_case(const std::string& type);
Result product_case(const std::string& impl, const std::string& type);
/// `name` is that within the suite, such as "all_reduce".
Result collective_case(const std::string& name);
Result time_case(BenchmarkName benchmark, Fields params);

/// These do not sweep their size, which is then part of what comparisons pair by. So they get
/// gpubench's usual size, and a caveat that says so.
Result duplex_case(std::string tool, const std::string& direction);
Result concurrent_case(std::string tool);
Result peer_copy_case(std::string tool, const std::string& peer, const std::string& access,
                      bool both_ways);

/// A time of one of the user's own benchmarks.
Result own_time_case(std::string tool, const std::string& name);
/// One word, as CSV and policies need it. Not "peer", which names a device.
std::string own_param_name(std::string name);

/// Keeps a tool's reads from a peer apart from its writes, which are what gpubench measures.
void mark_as_pulled(Result& result);

/// Marks a case as another tool's.
Result from_tool(std::string source, Result result, std::string caveat = "");

/// Adds a sentence to its caveat.
void add_caveat(Result& result, std::string_view caveat);

/// Whether a line is a runtime's, a shell's or a launcher's word that the program died.
bool reports_crash(std::string_view line);

/// Makes the case that was running an `error`, which quotes that line.
void reject_as_crashed(Result& result, std::string_view line);

DeviceInfo cuda_card(std::string name);

/// As sysfs spells it, "0000:0c:00.0", from "00000000:0C:00", "0:c:0" or "0c:0.0". Empty for
/// anything else.
std::string pci_address(std::string_view text);

}  // namespace gpubench::imports
