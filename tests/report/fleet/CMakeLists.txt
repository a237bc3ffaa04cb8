gpubench_test(fleet_test
  SOURCES command_test.cpp hostlist_test.cpp network_test.cpp page_test.cpp review_test.cpp
          rollout_test.cpp
  LINKS report program_under_test pugixml::pugixml)
