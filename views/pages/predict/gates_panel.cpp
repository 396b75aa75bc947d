#include "views/pages/predict/gates_panel.h"

#include <QPoint>

namespace lexiscope {
namespace {

struct PartLook {
    const char* title;
    const char* meaning;
    double low;
    double high;
};

// In the order of Gates::partNames.
constexpr std::array<PartLook, 6> partLooks{
    {{"Input gate", "How much of its candidate each unit adds to its cell", 0, 1},
     {"Forget gate", "How much of its cell state each unit keeps", 0, 1},
     {"Candidate", "What each unit would add to its cell", -1, 1},
     {"Output gate", "How much of its cell state each unit outputs", 0, 1},
     {"Cell", "Each unit's cell state; the scale stops at ±3", -3, 3},
     {"Hidden", "Each unit's hidden state", -1, 1}}};

std::vector<Option> partOptions() {
    std::vector<Option> options;
    for (const size_t part : {1, 0, 3, 2, 4, 5})
        options.push_back({Gates::partNames.at(part), partLooks.at(part).title});
    return options;
}

}  // namespace

GatesPanel::GatesPanel() : part_(new Chips("Part", partOptions(), setterOf("part"))) {
    mapCard_->addAbove(wrapLayout(makeFlow({part_, nullptr, layer_})));
    mapCard_->lead({unitCard_});
    setLayout(makeColumn({{mapCard_, 3}, {unitCard_, 2}}));
    connect(map_, &HeatMap::picked, this, [this](int, int column) {
        Q_EMIT chosen({{"unit", order_.at(column) + 1}});
    });
}

void GatesPanel::ask(const Inquiry& inquiry) {
    part_->setCurrent(inquiry.choice("part"));
    const size_t part = std::ranges::find(Gates::partNames, part_->current()) - Gates::partNames.begin();
    mapCard_->setTitle(qString(fmt::format("{} in {}", partLooks.at(part).title, inquiry.runs.front().name)));
    mapCard_->setCaption(qString(fmt::format(
        "{} · a column is a unit, and those that keep most come first · choose one", partLooks.at(part).meaning)));
    if (trimmed(inquiry.text).empty()) return mapCard_->showMessage("Type a sentence to watch the network read it.");
    const size_t unit = inquiry.count("unit", 0);
    mapCard_->ask<GateReading>(inquiry.request({inquiry.text}, {{"layer", inquiry.count("layer", 1, 1)}}),
                               [this, part, unit](const Answer<GateReading>& found) { present(*found, part, unit); },
                               {part, unit});
}

void GatesPanel::present(const GateReading& reading, size_t part, size_t unit) {
    order_ = reading.unitsByMemory();
    if (unit == 0 || unit > order_.size()) unit = order_.front() + 1;
    HeatData heat{
        .rows = visibleTokens(reading.tokens), .low = partLooks.at(part).low, .high = partLooks.at(part).high};
    for (size_t token = 0; token < reading.tokens.size(); ++token) {
        for (const size_t each : order_) heat.values.push_back(reading.parts[part].row(token)[each]);
    }
    for (const size_t each : order_) heat.columns << QString::number(each + 1);
    map_->setData(std::move(heat), QPoint(static_cast<int>(std::ranges::find(order_, unit - 1) - order_.begin()), 0));
    std::vector<Option> layers;
    for (size_t i = 1; i <= reading.layers; ++i) layers.push_back({std::to_string(i), QString("Layer %1").arg(i)});
    showOptions(layer_, layers, std::to_string(reading.shownLayer));
    layer_->setVisible(reading.layers > 1);
    mapCard_->setDisplayed({{"unit", unit}});
    unitCard_->setTitle(QString("Unit %1").arg(unit));
    const size_t last = reading.tokens.size() - 1;
    unitCard_->setCaption(qString(fmt::format(
        "At {} · f, i and o are the forget, input and output gates, c the cell state and h the hidden state",
        inQuotes(reading.tokens[last]))));
    unit_->setWorking(last > 0 ? reading.equation(unit, last) : Equation(), reading.table(unit));
}

}  // namespace lexiscope
