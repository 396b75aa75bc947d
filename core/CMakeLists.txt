add_subdirectory(kernels)

lexiscope_sources(sources platform base math text formats api nn eval models store download runs queries lessons bundles)
add_library(lexiscope-core STATIC ${sources})
target_compile_definitions(lexiscope-core PUBLIC LEXISCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(lexiscope-core
    PUBLIC lexiscope-kernels Qt6::Core Qt6::Gui Qt6::Sql fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE Qt6::Network Eigen3::Eigen ICU::uc LibArchive::LibArchive LibXml2::LibXml2 ZLIB::ZLIB OpenMP::OpenMP_CXX PkgConfig::HDF5)
