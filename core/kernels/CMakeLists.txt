# One library, built once per instruction set. The dynamic loader picks the best copy from the glibc-hwcaps folders.
lexiscope_sources(sources .)

function(add_kernels target folder)
    add_library(${target} SHARED ${sources})
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME lexiscope-kernels
        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${folder}
        CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON)
    target_compile_options(${target} PRIVATE -O3 -ffp-contract=fast -fno-math-errno -fno-trapping-math ${ARGN})
    # GCC 12 warns about its own AVX-512 headers.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-uninitialized>)
    install(TARGETS ${target} LIBRARY DESTINATION lib/lexiscope/${folder})
endfunction()

add_kernels(lexiscope-kernels .)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    foreach(level v3 v4)
        # PREFETCHW claims a row that another core has written. The few such processors that lack it ignore it.
        add_kernels(lexiscope-kernels-${level} glibc-hwcaps/x86-64-${level} -march=x86-64-${level} -mprfchw)
        add_dependencies(lexiscope-kernels lexiscope-kernels-${level})
    endforeach()
endif()
