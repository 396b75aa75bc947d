#include "views/pages/predict/replay_card.h"

namespace lexiscope {
namespace {

TokenRow rowAfterPass(const ReplayCard::Line& line, size_t pass) {
    using Status = DecodingPass::Status;
    const size_t passes = line.made.passes.size();
    TokenRow row{qString(pass > passes ? fmt::format("{} · done at pass {}", line.name, passes) : line.name), {}};
    for (const auto& [name, status] : line.made.lineAfter(pass)) {
        const bool stays = status == Status::Written || status == Status::Code || status == Status::Accepted;
        const char* mark = status == Status::Accepted      ? "✓"
                           : status == Status::Rejected    ? "✗"
                           : status == Status::MaskedAgain ? "↺"
                                                           : "";
        row.tiles.push_back({name, mark, stays ? line.colour : -1, status == Status::Accepted ? 0.5 : 1});
    }
    return row;
}

TokenRow finishedRow(const ReplayCard::Line& line) {
    const Generation& made = line.made;
    const std::string copied =
        fmt::format(" · {} of {} copied", std::ranges::count(made.copied, true), made.tokens.size());
    TokenRow row{qString(line.name + (line.knowsCopies ? copied : "")), {}};
    for (size_t i = 0; i < made.names.size(); ++i)
        row.tiles.push_back({made.names[i], {}, line.colour, made.copied[i] ? 0.8 : 0});
    return row;
}

}  // namespace

ReplayCard::ReplayCard(TokenStrip* strip) : QueryCard("Generated text", strip), strip_(strip) {
    addBelow(slider_);
    addBelow(wrapLayout(makeFlow({play_, nullptr, position_})));
    connect(&clock_, &QTimer::timeout, this, [this] {
        slider_->setValue(slider_->value() + 1);
        if (slider_->value() == slider_->maximum()) setPlaying(false);
    });
}

void ReplayCard::setLines(std::vector<Line> lines) {
    lines_ = std::move(lines);
    size_t most = 0;
    for (const Line& line : lines_) most = std::max(most, line.made.passes.size());
    setPlaying(false);
    slider_->setMaximum(static_cast<int>(most) + 1);
    slider_->setValue(slider_->maximum());
    showPass(slider_->value());
}

void ReplayCard::showPass(int pass) {
    const bool finished = pass == slider_->maximum();
    std::vector<TokenRow> rows;
    rows.reserve(lines_.size());
    for (const Line& line : lines_) rows.push_back(finished ? finishedRow(line) : rowAfterPass(line, pass));
    strip_->setRows(std::move(rows));
    position_->setText(finished ? "The result" : qString(fmt::format("Pass {} of {}", pass, slider_->maximum() - 1)));
    const bool copies = std::ranges::any_of(lines_, &Line::knowsCopies);
    setCaption(!finished ? "Coloured: new in this pass · ✓ draft token accepted · ✗ rejected · ↺ to be masked again"
               : copies ? "Coloured tokens lie in 6 words (or 30 characters) copied from one training sentence"
                        : "Replay it to see what each pass wrote");
}

void ReplayCard::setPlaying(bool playing) {
    if (playing && slider_->value() == slider_->maximum()) slider_->setValue(1);
    playing ? clock_.start(std::clamp(10000 / slider_->maximum(), 30, 1000)) : clock_.stop();
    play_->setText(playing ? "Pause" : "Replay");
}

}  // namespace lexiscope
