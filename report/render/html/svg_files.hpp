#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpubench::html {

struct SvgFile {
  std::string name;  ///< After the chart's title, and safe on any file system: "gemm-by-size.svg".
  std::string text;
};

/// Each chart of a page that `doc::to_html` wrote, as a file that stands alone. Taking them from
/// the page means that every report's charts can be saved, and are the ones that it shows.
std::vector<SvgFile> svg_files_of(std::string_view page);

}  // namespace gpubench::html
