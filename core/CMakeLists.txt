add_subdirectory(kernels)

lexiscope_sources(sources platform base kernels math text formats api nn eval models store download runs queries lessons bundles)
if(WIN32)
    set(otherSystems "posix|linux|macos")
elseif(APPLE)
    set(otherSystems "linux|windows")
else()
    set(otherSystems "macos|windows")
endif()
list(FILTER sources EXCLUDE REGEX "/core/(kernels/simd|platform/(${otherSystems}))/")

add_library(lexiscope-core STATIC ${sources})
target_compile_definitions(lexiscope-core
    PUBLIC LEXISCOPE_VERSION="${PROJECT_VERSION}"
    PRIVATE LEXISCOPE_DATA_FOLDER="${dataFromPrograms}")
target_link_libraries(lexiscope-core
    PUBLIC Qt6::Core Qt6::Gui Qt6::Sql fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
    PRIVATE lexiscope-kernels-level0 lexiscope-kernels-level1 lexiscope-kernels-level2
        Qt6::Network Eigen3::Eigen ICU::uc LibArchive::LibArchive LibXml2::LibXml2 ZLIB::ZLIB PkgConfig::HDF5)
if(APPLE)
    find_package(FastFloat REQUIRED)
    target_link_libraries(lexiscope-core PRIVATE FastFloat::fast_float)
endif()
