gpubench_test(html_test
  SOURCES ../findings/made_up.cpp ../findings/scheduler_model.cpp made_up_node.cpp browser_test.cpp
          planned_node.cpp catalogue_test.cpp charts_test.cpp page_test.cpp screen_test.cpp
          svg_files_test.cpp
  LINKS findings render pugixml::pugixml)
target_compile_definitions(html_test PRIVATE GPUBENCH_PROBE="${CMAKE_CURRENT_SOURCE_DIR}/probe.html")
