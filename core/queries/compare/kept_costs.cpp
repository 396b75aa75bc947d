#include "core/queries/compare/kept_costs.h"

#include "core/store/views.h"

namespace lexiscope {
namespace {

std::string costsKey(const Settings& settings) {
    return "processor costs/" + toText(settings.json());
}

}  // namespace

LayerCosts keptCosts(Workspace& workspace, const Json& given, const Progress& progress) {
    const Settings settings(costDeclaration(), given);
    const Json kept = preference(workspace, costsKey(settings));
    return kept.is_null() ? renewCosts(workspace, given, progress) : LayerCosts(settings.count("dim"), kept);
}

LayerCosts renewCosts(Workspace& workspace, const Json& given, const Progress& progress) {
    const Settings settings(costDeclaration(), given);
    LayerCosts costs(settings, progress);
    setPreference(workspace, costsKey(settings), costs.json());
    return costs;
}

}  // namespace lexiscope
