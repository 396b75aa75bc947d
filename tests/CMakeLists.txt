lexiscope_sources(sources support core views app resources)
if(NOT LINUX)
    list(FILTER sources EXCLUDE REGEX "/linux_test.cpp$")
endif()
lexiscope_program(lexiscope-tests ${sources})
# The macros of windows.h would collide with the names in other files.
set_source_files_properties(support/processes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(lexiscope-tests PROPERTIES AUTOMOC ON)
add_compile_definitions(SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_definitions(lexiscope-tests PRIVATE WORDNET_FOLDER="${WORDNET_FOLDER}")
target_link_libraries(lexiscope-tests PRIVATE lexiscope-views lexiscope-derivers Qt6::Network Qt6::Test
    Eigen3::Eigen LibArchive::LibArchive PkgConfig::HDF5)
# Tests spend their time in the product, so optimising them would only slow the build.
target_compile_options(lexiscope-tests PRIVATE -O0)
# The linker keeps the first copy of each template's code. The product comes first, so that its optimised copies are kept.
if(NOT APPLE)
    target_link_options(lexiscope-tests PRIVATE
        LINKER:--whole-archive,$<TARGET_FILE:lexiscope-core>,$<TARGET_FILE:lexiscope-views>,--no-whole-archive)
endif()
# In a unity build GCC takes every test file for a header, and warns of its private helper types.
target_compile_options(lexiscope-tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
add_dependencies(lexiscope-tests lexiscope)

# Each NAME_test.cpp is one suite.
list(FILTER sources INCLUDE REGEX "_test.cpp$")
foreach(source ${sources})
    cmake_path(GET source STEM suite)
    add_test(NAME ${suite} COMMAND lexiscope-tests ${suite})
endforeach()
# The longest start first, so that none is left to finish alone.
set_tests_properties(legibility_test PROPERTIES COST 200)
set_tests_properties(catalogue_test journeys_test surface_test layers_journeys_test PROPERTIES COST 100)

# The kernels again, in their builds for older processors.
foreach(suite kernels_test gradients_test)
    foreach(level 0 1)
        add_test(NAME ${suite}_level${level} COMMAND lexiscope-tests ${suite})
        set_tests_properties(${suite}_level${level} PROPERTIES ENVIRONMENT LEXISCOPE_KERNEL_LEVEL=${level})
    endforeach()
endforeach()

# The benchmarks and the fuzzer are run on Linux.
if(NOT LINUX OR CMAKE_CROSSCOMPILING)
    return()
endif()
add_dependencies(lexiscope-tests lexiscope-manual)

set(driver support/driver.cpp support/processes.cpp support/program.cpp)
add_executable(lexiscope-bench bench/window_bench.cpp ${driver})
target_link_libraries(lexiscope-bench PRIVATE lexiscope-views Qt6::Test)
add_dependencies(lexiscope-bench lexiscope)

add_executable(lexiscope-demonstrations bench/demonstrations.cpp bench/lecturer.cpp ${driver})
target_link_libraries(lexiscope-demonstrations PRIVATE lexiscope-views Qt6::Test)
target_compile_options(lexiscope-demonstrations PRIVATE -O0)
set_target_properties(lexiscope-demonstrations PROPERTIES UNITY_BUILD ON)
add_dependencies(lexiscope-demonstrations lexiscope)

# Without clang's libFuzzer, its entry is only compiled.
add_library(lexiscope-fuzz-entry OBJECT fuzz/entry.cpp)
target_link_libraries(lexiscope-fuzz-entry PUBLIC lexiscope-core)
if(LEXISCOPE_FUZZER)
    target_compile_options(lexiscope-core PRIVATE -fsanitize=fuzzer-no-link)
    # Optimising under sanitizers takes long, and only core needs it.
    foreach(target lexiscope-views lexiscope-cli lexiscope)
        target_compile_options(${target} PRIVATE -O0)
    endforeach()
    add_executable(lexiscope-fuzz support/readers.cpp support/tiny_checkpoint.cpp support/tiny_elmo.cpp)
    target_link_libraries(lexiscope-fuzz PRIVATE lexiscope-fuzz-entry Qt6::Test PkgConfig::HDF5 -fsanitize=fuzzer)
endif()
