from django.contrib import admin

from .models import Author, Book, Copy


class CopyInline(admin.TabularInline):
    model = Copy
    extra = 0


admin.site.register(Author, search_fields=["name"])
admin.site.register(
    Book,
    list_display=["name", "author", "binding"],
    search_fields=["name", "author__name"],
    autocomplete_fields=["author"],
    filter_horizontal=["subjects"],
    inlines=[CopyInline],
)
