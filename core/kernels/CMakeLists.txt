# The code in simd/ is built once for each level of instruction set, into the namespaces level0, level1 and level2.
# dispatch.cpp chooses among them when the program starts.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
    # PREFETCHW claims a row that another core has written. The few such processors that lack it ignore it.
    set(level1 -march=x86-64-v3 -mprfchw)
    set(level2 -march=x86-64-v4 -mprfchw)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    set(level1 -march=armv8.2-a+dotprod)
    set(level2 -march=armv8.2-a+dotprod+bf16)
endif()

lexiscope_sources(sources simd)
foreach(level level0 level1 level2)
    set(target lexiscope-kernels-${level})
    add_library(${target} OBJECT ${sources})
    target_compile_definitions(${target} PRIVATE LEXISCOPE_LEVEL=${level})
    target_compile_options(${target} PRIVATE -O3 -ffp-contract=fast -fno-math-errno -fno-trapping-math ${${level}})
    # GCC 12 warns about its own AVX-512 headers.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-uninitialized>)
    if(MINGW)
        # On Windows, GCC spills wide vectors with instructions that need more alignment than the stack has.
        target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
endforeach()
