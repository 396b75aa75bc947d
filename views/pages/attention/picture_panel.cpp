#include "views/pages/attention/picture_panel.h"

#include <QPoint>

#include "core/formats/picture_file.h"

namespace lexiscope {
namespace {

/// Returns a dimmed copy of the picture, highlighted in proportion to each pixel's attention weight.
QImage litByWeights(const Picture& picture, const Vector& weights) {
    constexpr std::array<float, 3> light{255, 225, 80};
    const float greatest = std::ranges::max(weights);
    Picture lit{picture.width, picture.height, 3};
    for (size_t i = 0; i < lit.levels.size(); ++i) {
        const float share = weights[i % weights.size()] / greatest;
        lit.levels[i] =
            share * light.at(i / weights.size()) + (1 - share) * 0.3F * picture.levels[i % picture.levels.size()];
    }
    return imageOf(lit);
}

}  // namespace

PicturePanel::PicturePanel() {
    form_->setDeclaration(patchDeclaration());
    auto* settings = new Card("Non-local means");
    settings->addBelow(form_, 1);
    QPushButton* open = makeFileButton("Open a picture…", "link", "Open a picture", [this](const std::string& path) {
        Q_EMIT chosen({{"picture", path}, {"at", nullptr}});
    });
    settings->addBelow(scope_);
    for (QPushButton* link : {drawn_, open}) settings->addBelow(wrapLayout(makeFlow({link, nullptr})));
    picturesCard_->setCaption(
        "Each pixel becomes a weighted mean of others · click a patch, or drop in a picture of your own");

    tableCard_->setCaption("PSNR is against the picture without the noise; higher is better");
    setLayout(sharedRow({settings, wrapLayout(makeColumn({{picturesCard_, 9}, {tableCard_, 5}}))}, {2, 7}));
    connect(pictures_, &PictureRow::picked, this, [this](QPoint at) { Q_EMIT chosen({{"at", {at.x(), at.y()}}}); });
}

void PicturePanel::ask(const Inquiry& inquiry) {
    const Json given = declaredAmong(patchDeclaration(), inquiry.choices);
    form_->setValues(given);
    scope_->setCurrent(inquiry.choice("scope", "local"));
    drawn_->setVisible(!inquiry.choice("picture").empty());
    CardRequest request = inquiry.requestAbout({}, unlessBlank(inquiry.choice("picture")), given);
    request.given["global"] = true;
    tableCard_->ask<PictureQuery>(request, [this](const Answer<PictureQuery>& found) {
        table_->setTable(found->attention.table(found->results));
    });
    request.given["global"] = scope_->current() == "global";
    picturesCard_->ask<PictureQuery>(
        request, [this, choices = inquiry.choices](const Answer<PictureQuery>& found) { present(*found, choices); },
        inquiry.choice("at", Json()));
}

void PicturePanel::present(const PictureQuery& found, const Json& choices) {
    const PatchAttention& attention = found.attention;
    const Picture& noisy = attention.noisy();
    const auto at = valueOr(choices, "at", std::array<size_t, 2>{noisy.width * 108 / 256, noisy.height * 231 / 256});
    const QPoint pixel(static_cast<int>(std::min(at[0], noisy.width - 1)),
                       static_cast<int>(std::min(at[1], noisy.height - 1)));
    const PatchAttention::Cleaned& shown = found.results.back();
    const bool local = shown.scope == PatchAttention::Scope::Local;
    const auto patch = static_cast<int>(found.settings.count("patch"));
    const Vector weights = attention.weightsFrom(pixel.x(), pixel.y(), shown.scope);
    const double before = psnr(attention.original(), attention.noisy());
    pictures_->setPanels(
        {{qString(std::isfinite(before) ? fmt::format("With noise · {:.1f} dB", before) : "As it is"), imageOf(noisy),
          patch},
         {qString(fmt::format("Weights · at most {}", probabilityText(std::ranges::max(weights)).toStdString())),
          litByWeights(attention.original(), weights),
          local ? static_cast<int>(found.settings.count("window")) : patch},
         {qString(fmt::format("After {} attention · {:.1f} dB", local ? "local" : "global", shown.psnr)),
          imageOf(shown.picture)}},
        pixel);
    pictures_->table = [table = attention.table(found.results)] { return table; };
    picturesCard_->setNote(qString(found.opened.notice), "warning");
    picturesCard_->setDisplayed({{"at", fmt::format("{},{}", pixel.x(), pixel.y())}});
}

}  // namespace lexiscope
