lexiscope_sources(sources theme plots widgets pages window)
add_library(lexiscope-views STATIC ${sources})
set_target_properties(lexiscope-views PROPERTIES AUTOMOC ON)
target_link_libraries(lexiscope-views
    PUBLIC lexiscope-core Qt6::Widgets
    PRIVATE Qt6::PrintSupport Qt6::Svg qcustomplot)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB pictures CONFIGURE_DEPENDS ${resources}/icons/*.svg ${resources}/equations/svg/*)
qt_add_resources(lexiscope-views look PREFIX / BASE ${resources} FILES ${pictures} ${resources}/theme.qss)
# The window explains its terms with the manual's own glossary.
qt_add_resources(lexiscope-views glossary PREFIX / BASE ${PROJECT_SOURCE_DIR}/docs FILES ${PROJECT_SOURCE_DIR}/docs/glossary.md)

if(WIN32)
    # Qt asks whether a signal's Json can be printed, and would try to convert it to the incomplete type of a Windows message.
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/lexiscope-views_autogen/mocs_compilation.cpp
        PROPERTIES COMPILE_DEFINITIONS QT_NO_DEBUG_STREAM)
endif()
