cmake_minimum_required(VERSION 3.25)
project(Lexiscope VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build folder has the shape of an installation, so programs find their data alike in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
if(APPLE)
    set(CMAKE_INSTALL_RPATH @executable_path/../lib/lexiscope)
else()
    set(CMAKE_INSTALL_RPATH $ORIGIN/../lib/lexiscope)
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network Sql Widgets PrintSupport Svg Test)
find_package(QCustomPlotQt6 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(OpenMP REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET hdf5)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# Designated initialisers leave out members on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
include_directories(${PROJECT_SOURCE_DIR})

option(LEXISCOPE_LARGE_UNITS "Compile all models as one unit, all queries, and all pages: quicker from cold, slower after an edit")

# Sets `out` to the sources under the given folders: a new file needs no entry in a list.
function(lexiscope_sources out)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE sources)
    list(TRANSFORM ARGN APPEND /*.h OUTPUT_VARIABLE headers)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${sources} ${headers})
    foreach(file ${files})
        cmake_path(GET file PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        string(REGEX REPLACE "^tests/(core|views|app).*" "tests/\\1" folder ${folder})
        if(LEXISCOPE_LARGE_UNITS)
            string(REGEX REPLACE "^(core/models|core/queries|views/pages)/.*" "\\1" folder ${folder})
        endif()
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    set(${out} ${files} PARENT_SCOPE)
endfunction()

enable_testing()
add_subdirectory(core)
add_subdirectory(resources)
add_subdirectory(views)
add_subdirectory(app)
add_subdirectory(packaging)
add_subdirectory(tests)

# Compiling a folder as one unit reads the Qt and JSON headers once, which shortens a first build and clang-tidy alike.
set_target_properties(lexiscope-core lexiscope-derivers lexiscope-views lexiscope-cli lexiscope-tests
    PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
