#include "views/pages/predict/gates_panel.h"

#include "core/queries/language/units.h"

namespace lexiscope {
namespace {

struct PartLook {
    const char* title;
    const char* meaning;
    double low;
    double high;
};

// In the order of Gates::partNames.
constexpr std::array<PartLook, 6> partLooks{{{"Input gate", "How much of its candidate each unit lets in", 0, 1},
                                             {"Forget gate", "How much of its cell each unit keeps", 0, 1},
                                             {"Candidate", "What each unit would add to its cell", -1, 1},
                                             {"Output gate", "How much of its cell each unit shows", 0, 1},
                                             {"Cell", "What each unit remembers; the scale stops at ±3", -3, 3},
                                             {"Hidden", "What each unit passes on", -1, 1}}};

std::vector<Option> partOptions() {
    std::vector<Option> options;
    for (const size_t part : {1, 0, 3, 2, 4, 5})
        options.push_back({Gates::partNames.at(part), partLooks.at(part).title});
    return options;
}

struct GateDrawing {
    HeatData heat;
    std::vector<size_t> order;
    size_t layers = 0;
};

GateReading readGates(const Prompt& prompt, size_t layer) {
    const Run& run = prompt.runs.front();
    const auto model = prompt.modelOf(run);
    return {*model, *requireCapability<Gates>(model, run), prompt.text, layer};
}

}  // namespace

GatesPanel::GatesPanel()
    : part_(new Chips("Part", partOptions(), [this](const std::string& part) { Q_EMIT chosen("part", part); })),
      layer_(makeCombo("Layer", [this](const std::string& layer) { Q_EMIT chosen("layer", std::stoi(layer)); })) {
    mapCard_->addAbove(wrapLayout(makeRow({part_, nullptr, layer_})));
    unitCard_->setCaption("cell = forget × cell before + input × candidate · hidden = output × tanh(cell)");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(14);
    column->addWidget(mapCard_, 3);
    column->addWidget(unitCard_, 2);
    connect(map_, &HeatMap::picked, this,
            [this](int, int position) { Q_EMIT chosen("unit", order_.at(position) + 1); });
}

void GatesPanel::ask(const Prompt& prompt, const Json& choices) {
    const Run& run = prompt.runs.front();
    part_->setCurrent(valueOr<std::string>(choices, "part", ""));
    const size_t part = std::ranges::find(Gates::partNames, part_->current()) - Gates::partNames.begin();
    const size_t layer = std::clamp<size_t>(valueOr(choices, "layer", 1), 1, run.settings.value("layers", 1));
    const auto wanted = valueOr<size_t>(choices, "unit", 0);
    const auto unitOf = [wanted](const std::vector<size_t>& order) {
        return wanted > 0 && wanted <= order.size() ? wanted : order.front() + 1;
    };
    mapCard_->setTitle(qString(fmt::format("{} in {}", partLooks.at(part).title, run.name)));
    mapCard_->setCaption(qString(fmt::format(
        "{} · a column is a unit, and those that keep most come first · choose one", partLooks.at(part).meaning)));
    if (trimmed(prompt.text).empty()) {
        for (Card* card : {mapCard_, unitCard_}) card->showMessage("Type a sentence to watch the network read it.");
        return;
    }
    mapCard_->load(
        {prompt.key(), part, layer, wanted},
        [=](const Progress&) {
            const GateReading reading = readGates(prompt, layer);
            GateDrawing drawing{{.low = partLooks.at(part).low, .high = partLooks.at(part).high},
                                reading.unitsByMemory(),
                                reading.layers};
            for (size_t token = 0; token < reading.tokens.size(); ++token) {
                drawing.heat.rows << visibleToken(reading.tokens[token]);
                for (const size_t unit : drawing.order)
                    drawing.heat.values.push_back(reading.parts[part].row(token)[unit]);
            }
            for (const size_t unit : drawing.order) drawing.heat.columns << QString::number(unit + 1);
            return drawing;
        },
        [this, layer, unitOf](GateDrawing drawing) {
            order_ = drawing.order;
            map_->setData(std::move(drawing.heat),
                          QPoint(static_cast<int>(std::ranges::find(order_, unitOf(order_) - 1) - order_.begin()), 0));
            std::vector<Option> layers;
            for (size_t i = 1; i <= drawing.layers; ++i)
                layers.push_back({std::to_string(i), QString("Layer %1").arg(i)});
            showOptions(layer_, layers, std::to_string(layer));
            layer_->setVisible(drawing.layers > 1);
        });
    unitCard_->load(
        {prompt.key(), layer, wanted},
        [=](const Progress&) {
            const GateReading reading = readGates(prompt, layer);
            const size_t unit = unitOf(reading.unitsByMemory());
            return std::pair(unit, reading.table(unit));
        },
        [this](const std::pair<size_t, Table>& found) {
            unitCard_->setTitle(QString("Unit %1").arg(found.first));
            unit_->setTable(found.second);
        });
}

}  // namespace lexiscope
