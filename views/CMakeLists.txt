lexiscope_sources(sources theme plots widgets pages window)
add_library(lexiscope-views STATIC ${sources})
set_target_properties(lexiscope-views PROPERTIES AUTOMOC ON)
target_compile_definitions(lexiscope-views PRIVATE QCUSTOMPLOT_USE_LIBRARY)
target_link_libraries(lexiscope-views
    PUBLIC lexiscope-core Qt6::Widgets
    PRIVATE Qt6::PrintSupport Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(lexiscope-views look PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons} ${PROJECT_SOURCE_DIR}/resources/theme.qss)
