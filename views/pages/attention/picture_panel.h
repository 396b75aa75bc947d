#pragma once

#include "core/queries/attention/patch_attention.h"
#include "views/plots/picture_row.h"
#include "views/widgets/card.h"
#include "views/widgets/chips.h"
#include "views/widgets/settings_form.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Attention between the patches of a picture.
class PicturePanel : public QWidget {
public:
    using OnChange = std::function<void(const Json& changes)>;
    explicit PicturePanel(const OnChange& onChange);

    /// `choices` holds settings of patchDeclaration, as typed, and perhaps a "picture", a "scope" and a pixel "at".
    void ask(const Json& choices);
    std::string command(const Path& workspace) const;

private:
    struct Study {
        std::shared_ptr<const PatchAttention> attention;
        std::vector<PatchAttention::Cleaned> results;  ///< Local, and then global once it is ready.
        int patch;
        int window;
    };

    QPoint pixel() const;
    void present();

    Json choices_ = Json::object();
    Study study_{};
    size_t studies_ = 0;
    SettingsForm* form_;
    Chips* scope_;
    QPushButton* drawn_;
    PictureRow* pictures_ = new PictureRow;
    TableFigure* table_ = new TableFigure;
    Card* picturesCard_ = new Card("Patches attend to those that look alike", pictures_);
    Card* tableCard_ = new Card("Local against global", table_);
};

}  // namespace lexiscope
