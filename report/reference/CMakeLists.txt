gpubench_report_part(reference card.cpp table.cpp names.cpp peaks.cpp)
target_link_libraries(reference PRIVATE configs matching toml_keys)
