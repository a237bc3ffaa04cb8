gpubench_test(findings_test
  SOURCES made_up.cpp scheduler_model.cpp arithmetic_test.cpp caches_test.cpp conclude_test.cpp health_test.cpp
          limits_test.cpp memory_test.cpp routes_test.cpp scheduling_test.cpp transfer_test.cpp
          best_device_test.cpp collectives_test.cpp transformer_test.cpp
  LINKS verdict)
