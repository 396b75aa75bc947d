#include "views/pages/tasks/setup_panel.h"

#include "core/models/catalogue.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

/// Returns the model family that can fine-tune the run, or null if there is none.
const Family* tunerOf(const Run& run) {
    for (const Family* family : trainableFamilies()) {
        if (family->tunes() && (run.isActive() || !run.weights.empty()) &&
            hasCapability(run, family->baseRoles.front().capabilities.front()))
            return family;
    }
    return nullptr;
}

CurveData rateCurves(const std::vector<Estimate::Rates>& parts) {
    CurveData data{.xTitle = "fraction of the run", .yTitle = "learning rate"};
    for (size_t part = 0; part < parts.size(); ++part) {
        const std::vector<double>& values = parts[part].values;
        // Neighbouring parts with the same learning-rate schedule share a line.
        const bool joins = part > 0 && values == parts[part - 1].values;
        const QString lowest = joins ? data.series.back().label.section(" to ", 0, 0) + " to " : "";
        if (joins) data.series.pop_back();
        CurveData::Series& series = data.series.emplace_back(CurveData::Series{
            lowest + qString(parts[part].part),
            part + 1 == parts.size() ? theme().runColour(1) : theme().layerColour(part, parts.size() - 1)});
        for (size_t i = 0; i < values.size(); ++i)
            series.points << QPointF(static_cast<double>(i) / static_cast<double>(values.size() - 1), values[i]);
    }
    return data;
}

}  // namespace

bool isTunable(const Run& run) {
    return tunerOf(run) != nullptr;
}

SetupPanel::SetupPanel(Session& session) : session_(session), form_(new NewRunCard(session, true)) {
    setLayout(sharedRow({form_, wrapLayout(makeColumn({{input_, 2}, {schedule_, 3}}, 12))}, {2, 3}));
    schedule_->setTitle("Learning rate of each part");
    input_->setCaption("The first example, a row for each sequence · special tokens are coloured");
    schedule_->setCaption("A part is frozen while its learning rate is 0");
    connect(form_, &NewRunCard::estimated, this, &SetupPanel::present);
    present({});
}

RunRequest SetupPanel::requestOf(Json choices) const {
    if (!choices.is_object()) choices = Json::object();
    if (const Family* named = findFamily(valueOr<std::string>(choices, "model", ""));
        named == nullptr || !named->tunes()) {
        const auto base =
            std::ranges::find_if(session_.runs(), [](const Run& run) { return isTunable(run) && !tunesBase(run); });
        choices["model"] = base != session_.runs().end() ? tunerOf(*base)->name : "finetune";
        if (base != session_.runs().end()) choices.emplace("parents", Json{{"base", base->id}});
    }
    return requestFromChoices(choices);
}

void SetupPanel::present(const Estimate& estimate) {
    for (Card* card : {input_, schedule_})
        estimate.rates.empty() ? card->showMessage("This appears once the form has a task and a base with weights.")
                               : card->showFigure();
    if (estimate.rates.empty()) return;
    std::vector<TokenRow> rows;
    Table read{{"Sequence", "Token"}};
    for (const Encoding& encoding : estimate.layout) {
        TokenRow& row = rows.emplace_back(TokenRow{.bare = estimate.layout.size() == 1});
        for (const Encoding::Token& token : encoding.tokens) {
            row.tiles.push_back({token.name, {}, token.special ? 0 : -1, 0.45});
            read.rows.push_back({Cell::integer(rows.size()), token.name});
        }
    }
    tokens_->setRows(std::move(rows));
    tokens_->table = [read] { return read; };
    rates_->setData(rateCurves(estimate.rates));
    rates_->table = [estimate] { return learningRateTable(estimate, 1); };
}

}  // namespace lexiscope
